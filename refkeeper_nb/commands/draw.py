"""AI4Scholar's figures and balance: draw and credits."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from refkeeper_nb.commands.base import Commands, FilePath, billed, command
from refkeeper_nb.commands.results.draw import CreditsResult, FigureResult
from refkeeper_nb.library import project

if TYPE_CHECKING:
    from refkeeper_nb.services.http.client import Client

Action = Literal["smart", "generate", "svg", "edit", "style", "compose", "iterate", "critique", "vectorize"]


class Drawing(Commands):
    @command
    @billed()
    def draw(
        self,
        prompt: str = "",
        *,
        action: Action | None = None,
        image: Sequence[FilePath] = (),
        out: FilePath = "",
        model: str = "",
        size: Literal["", "512px", "1K", "2K", "4K"] = "",
        aspect: str = "",
        style: str = "",
        language: Literal["", "en", "zh"] = "",
        vectorize_mode: Literal["", "fast", "standard", "premium"] = "",
    ) -> FigureResult:
        """Have AI4Scholar draw, change or review a figure. This spends credits.

        It needs AI4SCHOLAR_API_KEY, takes a minute or so, and is never retried. No file is overwritten.

        Args:
            prompt: What to draw, or how to change the image.
            action: smart improves the prompt first, generate takes it as it is, svg draws vectors, and vectorize
                makes a PDF and a PPTX. By default smart, or edit for one image, or compose for several.
            image: A PNG, JPEG, GIF or WebP file to upload, or the address of one. Repeat it for several.
            out: A folder, or a file's name, whose ending is set by what arrives. By default figures/.
            model: One of the service's, such as flash, flash31, pro or gptimage.
            size: The resolution.
            aspect: Such as 1:1, 16:9 or 3:4.
            style: A preset, for --action=style.
            language: Of the critique and the improved prompt.
            vectorize_mode: The quality of --action=vectorize.

        Examples:
            draw CRISPR base editing in three steps --aspect=16:9
            draw make the labels larger --image=figures/editing.png
            draw --action=critique --image=figures/editing.png
        """
        from refkeeper_nb.integrations import accounts
        from refkeeper_nb.integrations.ai4scholar import client as ai4scholar
        from refkeeper_nb.integrations.ai4scholar import figures
        from refkeeper_nb.services import fields

        request = figures.request(action, prompt, image, self.paths.locate)
        request |= {"model": model, "imageSize": size, "aspectRatio": aspect, "stylePreset": style}
        request |= {"lang": language, "vectorizeMode": vectorize_mode}
        accounts.require("AI4Scholar", ai4scholar.KEY)
        place = figures.place(self.paths.locate(out or "figures"), prompt or Path(image[0]).stem)

        async def order(client: Client) -> FigureResult:
            reply, bill = await ai4scholar.draw(client, request)
            files, notes = await figures.keep(client, reply, place)
            improved, critique = fields.raw(reply.get("optimizedPrompt")), fields.raw(reply.get("critique"))
            saved = files and f"Saved {' and '.join(project.shown(self.folder, file) for file in files)}."
            return FigureResult(
                summary=saved or ("AI4Scholar's critique:" if critique else "No figure was saved."),
                notes=[*notes, f"Prompt used: {improved}", bill.note] if improved else [*notes, bill.note],
                files=files,
                prompt=improved or prompt,
                critique=critique,
                bill=bill,
            )

        self._report("AI4Scholar is drawing", 0, 1)
        return self._online(order)

    @command
    def credits(self) -> CreditsResult:
        """Show your AI4Scholar balance, and what was spent from this machine today. This is free.

        Examples:
            credits
        """
        from refkeeper_nb.integrations.ai4scholar import client as ai4scholar

        numbers, membership = self._online(ai4scholar.account)
        summary = f"AI4Scholar credits available: {ai4scholar.amount(numbers['available'])}."
        notes = [f"Membership: {membership}."] if membership else []
        return CreditsResult(summary=summary, notes=notes, credits=numbers, membership=membership)
