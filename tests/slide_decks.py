"""Small PDFs and pictures for tests, written without the library that reads them."""

import io

from PIL import Image, ImageDraw


def deck(*pages, box=(320, 180), extra="", labels=""):
    """Each page is its lines, of which the first is large, between bars. It has a footer too.

    `labels` has a character for each page, as its number.
    """
    numbers = " ".join(f"{page} <</P({label})>>" for page, label in enumerate(labels))
    labelling = f"/PageLabels<</Nums[{numbers}]>>" if labels else ""
    objects = [
        f"<</Type/Catalog/Pages 2 0 R{labelling}>>",
        "",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for number, page in enumerate(pages, start=1):
        heading, *lines = page.split("|")
        footer = f"{labels[number - 1] if labels else number} of {len(pages)}"
        placed = [(6, 170, "Bandits"), (16, 140, heading), (6, 5, footer)]
        # As Beamer does, a line that is yet to come stands off the page.
        placed[2:2] = [
            (9, 9000 if line.startswith("~") else 110 - 14 * row, line)
            for row, line in enumerate(lines)
        ]
        stream = "".join(
            f"BT /F {size} Tf 20 {y} Td ({words}) Tj ET\n" for size, y, words in placed
        )
        objects.append(f"<</Length {len(stream)}>>stream\n{stream}\nendstream")
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 {box[0]} {box[1]}]{extra}"
            f"/Resources<</Font<</F 3 0 R>>>>/Contents {len(objects)} 0 R>>"
        )
    kids = " ".join(f"{5 + 2 * page} 0 R" for page in range(len(pages)))
    objects[1] = f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"
    text, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, body in enumerate(objects, start=1):
        table += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{body}\nendobj\n"
    size = len(objects) + 1
    trailer = f"trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{len(text)}\n%%EOF\n"
    return f"{text}xref\n0 {size}\n{table}{trailer}".encode()


def flag(colour, size=(160, 90)):
    """White, with its upper left quarter in a colour."""
    image = Image.new("RGB", size, "white")
    ImageDraw.Draw(image).rectangle((0, 0, size[0] // 2, size[1] // 2), colour)
    return image


def encoded(image, kind, **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def scans(*colours):
    first, *rest = map(flag, colours)
    return encoded(first, "PDF", save_all=True, append_images=rest)
