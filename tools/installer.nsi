; The Windows installer, for one user and with no administrator's rights.
; installer.py defines VERSION, KILOBYTES and SETUP, and makes the files in the folder PARTS.

Unicode true
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor zlib
AllowSkipFiles off

!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh
!include WordFunc.nsh
!include x64.nsh
!include "${PARTS}\contents.nsh"

!define NAME "Bandit Arcade"
!define PROGRAM "BanditArcade.exe"
!define UNINSTALLER "Uninstall Bandit Arcade.exe"
!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\BanditArcade"
!define CLASSES "Software\Classes"

; Exit codes. NSIS itself uses 1 and 2.
!define APP_IS_RUNNING 3
!define BAD_FOLDER 4
!define OLD_WINDOWS 5

Name "${NAME}"
OutFile "${SETUP}"
BrandingText "${NAME} ${VERSION}"
InstallDir "$LOCALAPPDATA\Programs\${NAME}"
InstallDirRegKey HKCU "${ENTRY}" InstallLocation

VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName "${NAME}"
VIAddVersionKey ProductVersion "${VERSION}"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey FileDescription "${NAME} Setup"
VIAddVersionKey LegalCopyright "MIT licence"

!define MUI_ICON "${PARTS}\icon.ico"
!define MUI_UNICON "${PARTS}\icon.ico"

!define MUI_PAGE_HEADER_TEXT "Install ${NAME} ${VERSION}"
!define MUI_PAGE_HEADER_SUBTEXT "Learn multi-armed bandits by playing them."
!define MUI_DIRECTORYPAGE_TEXT_TOP "${NAME} will be installed for you alone, and needs no administrator.\
  $\n$\nIt replaces any earlier version. Your games, progress and settings are kept."
!define MUI_PAGE_CUSTOMFUNCTION_LEAVE CheckFolder
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!define MUI_WELCOMEFINISHPAGE_BITMAP "${PARTS}\side.bmp"
!define MUI_FINISHPAGE_TITLE "${NAME} is installed"
!define MUI_FINISHPAGE_TEXT "You will find it in the Start menu."
!define MUI_FINISHPAGE_RUN "$INSTDIR\${PROGRAM}"
!define MUI_FINISHPAGE_RUN_TEXT "Start it now"
!insertmacro MUI_PAGE_FINISH

!define MUI_UNCONFIRMPAGE_TEXT_TOP "This removes ${NAME}. Your games, progress and settings are kept."
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; On a page, Abort stays there, so that the user can try again. With /S it ends the program.
!macro Refuse code message
  MessageBox MB_OK|MB_ICONEXCLAMATION "${message}" /SD IDOK
  ${If} ${Silent}
    SetErrorLevel ${code}
  ${EndIf}
  Abort
!macroend

!macro RefuseIfThere path
  ${If} ${FileExists} "${path}"
    !insertmacro Refuse ${BAD_FOLDER} "Installing here would overwrite ${path}.$\n$\nChoose another folder."
  ${EndIf}
!macroend

; Windows lets nobody write to a program that is running: the error is 32, a sharing violation.
!macro RefuseIfRunning folder
  System::Call 'kernel32::CreateFileW(w "${folder}\${PROGRAM}", i 0x40000000, i 7, p 0, i 3, i 0, p 0) p .r1 ?e'
  Pop $2
  System::Call 'kernel32::CloseHandle(p r1)'
  ${If} $2 = 32
    !insertmacro Refuse ${APP_IS_RUNNING} "${NAME} is running. Close it, then try again."
  ${EndIf}
!macroend

!macro AddFileType suffix id description
  WriteRegStr HKCU "${CLASSES}\${id}" "" "${description}"
  WriteRegStr HKCU "${CLASSES}\${id}\DefaultIcon" "" "$INSTDIR\${PROGRAM},0"
  WriteRegStr HKCU "${CLASSES}\${id}\shell\open" FriendlyAppName "${NAME}"
  WriteRegStr HKCU "${CLASSES}\${id}\shell\open\command" "" '"$INSTDIR\${PROGRAM}" "%1"'
  WriteRegStr HKCU "${CLASSES}\${suffix}\OpenWithProgids" "${id}" ""
!macroend

!macro RemoveFileType suffix id
  DeleteRegKey HKCU "${CLASSES}\${id}"
  ReadRegStr $0 HKCU "${CLASSES}\${suffix}" ""
  ${If} $0 == "${id}"
    DeleteRegValue HKCU "${CLASSES}\${suffix}" ""
  ${EndIf}
  DeleteRegValue HKCU "${CLASSES}\${suffix}\OpenWithProgids" "${id}"
  DeleteRegKey /ifnosubkeys /ifnovalues HKCU "${CLASSES}\${suffix}\OpenWithProgids"
  DeleteRegKey /ifnosubkeys /ifnovalues HKCU "${CLASSES}\${suffix}"
!macroend

!macro TellExplorerOfFileTypes
  System::Call 'shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)'
!macroend

; Only a copy's own uninstaller knows its files. With _?= it is waited for, and cannot delete itself.
!macro RemoveCopyIn folder
  ${If} ${FileExists} "${folder}\${UNINSTALLER}"
    ExecWait '"${folder}\${UNINSTALLER}" /S _?=${folder}'
    Delete "${folder}\${UNINSTALLER}"
    RMDir "${folder}"
  ${EndIf}
!macroend

Var EarlierFolder

Function .onInit
  ${IfNot} ${AtLeastWin10}
  ${OrIfNot} ${RunningX64}
    !insertmacro Refuse ${OLD_WINDOWS} "${NAME} needs 64-bit Windows 10 or later."
  ${EndIf}
  ReadRegStr $EarlierFolder HKCU "${ENTRY}" InstallLocation

  ; NSIS passes over a /D= that it cannot use, and would install somewhere else.
  System::Call 'kernel32::GetCommandLineW() w .r0'
  ClearErrors
  ${WordFind} $0 "/D=" "E+1}" $1
  ${IfNot} ${Errors}
    StrCpy $0 $INSTDIR
    StrCpy $INSTDIR $1  ; Which tidies it in the same way.
    ${If} $INSTDIR != $0
      !insertmacro Refuse ${BAD_FOLDER} "/D= must come last, with a full path and no quotes."
    ${EndIf}
  ${EndIf}
FunctionEnd

; All that can go wrong is found before an earlier copy is touched.
Function CheckFolder
  !insertmacro RefuseIfRunning $EarlierFolder
  !insertmacro RefuseIfRunning $INSTDIR
  ${IfNot} ${FileExists} "$INSTDIR\${UNINSTALLER}"
    !insertmacro RefuseToOverwrite
  ${EndIf}
  ClearErrors
  CreateDirectory $INSTDIR
  GetTempFileName $0 $INSTDIR
  ${If} ${Errors}
    !insertmacro Refuse ${BAD_FOLDER} "You cannot write to $INSTDIR.$\n$\nChoose another folder."
  ${EndIf}
  Delete $0
FunctionEnd

Section
  ${If} ${Silent}
    Call CheckFolder
  ${EndIf}
  ${If} $EarlierFolder != ""
    !insertmacro RemoveCopyIn $EarlierFolder
  ${EndIf}
  !insertmacro RemoveCopyIn $INSTDIR

  ; These come first, so that an installation that is cut short can be removed or repeated.
  SetOutPath $INSTDIR
  WriteUninstaller "$INSTDIR\${UNINSTALLER}"
  WriteRegStr HKCU "${ENTRY}" DisplayName "${NAME}"
  WriteRegStr HKCU "${ENTRY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${ENTRY}" DisplayIcon "$INSTDIR\${PROGRAM},0"
  WriteRegStr HKCU "${ENTRY}" InstallLocation $INSTDIR
  WriteRegStr HKCU "${ENTRY}" UninstallString '"$INSTDIR\${UNINSTALLER}"'
  WriteRegStr HKCU "${ENTRY}" QuietUninstallString '"$INSTDIR\${UNINSTALLER}" /S'
  WriteRegDWORD HKCU "${ENTRY}" EstimatedSize ${KILOBYTES}
  WriteRegDWORD HKCU "${ENTRY}" NoModify 1
  WriteRegDWORD HKCU "${ENTRY}" NoRepair 1

  !insertmacro InstallFiles

  ; The shortcut starts in this folder, which keeps the app's own folder free to be removed.
  SetOutPath $PROFILE
  CreateShortcut "$SMPROGRAMS\${NAME}.lnk" "$INSTDIR\${PROGRAM}"

  !insertmacro AddFileType .bandit BanditArcade.Game "${NAME} game"
  WriteRegStr HKCU "${CLASSES}\.bandit" "" BanditArcade.Game
  ; Other programs have .toml files too, so the app is only offered under "Open with". Despite its
  ; name, this value tells Windows never to make it the default by itself.
  !insertmacro AddFileType .toml BanditArcade.Lesson "${NAME} lesson or experiment"
  WriteRegNone HKCU "${CLASSES}\BanditArcade.Lesson" AllowSilentDefaultTakeOver
  !insertmacro TellExplorerOfFileTypes
SectionEnd

Function un.onInit
  !insertmacro RefuseIfRunning $INSTDIR
FunctionEnd

Section Uninstall
  !insertmacro RefuseIfRunning $INSTDIR  ; It may have been started since the first page.
  !insertmacro DeleteFiles
  Delete "$INSTDIR\${UNINSTALLER}"
  RMDir $INSTDIR  ; Only if it is empty.
  Delete "$SMPROGRAMS\${NAME}.lnk"
  !insertmacro RemoveFileType .bandit BanditArcade.Game
  !insertmacro RemoveFileType .toml BanditArcade.Lesson
  !insertmacro TellExplorerOfFileTypes
  DeleteRegKey HKCU "${ENTRY}"
SectionEnd
