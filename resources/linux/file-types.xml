<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-bandit-arcade-game">
    <comment>Bandit Arcade game</comment>
    <icon name="bandit-arcade"/>
    <glob pattern="*.bandit"/>
  </mime-type>
  <!-- A .toml file is the app's only if it says so. This outweighs the next two for all others. -->
  <mime-type type="application/toml">
    <comment>TOML document</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.toml"/>
  </mime-type>
  <mime-type type="application/x-bandit-arcade-lesson">
    <comment>Bandit Arcade lesson</comment>
    <icon name="bandit-arcade"/>
    <sub-class-of type="application/toml"/>
    <glob pattern="*.toml" weight="10"/>
    <magic>
      <match type="string" offset="0:2048" value="&quot;bandit-arcade-lesson&quot;"/>
      <match type="string" offset="0:2048" value="'bandit-arcade-lesson'"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-bandit-arcade-experiment">
    <comment>Bandit Arcade experiment</comment>
    <icon name="bandit-arcade"/>
    <sub-class-of type="application/toml"/>
    <glob pattern="*.toml" weight="10"/>
    <magic>
      <match type="string" offset="0:2048" value="&quot;bandit-arcade-experiment&quot;"/>
      <match type="string" offset="0:2048" value="'bandit-arcade-experiment'"/>
    </magic>
  </mime-type>
</mime-info>
