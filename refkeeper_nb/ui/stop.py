"""A Stop button. A busy kernel hears no widget, so the browser interrupts it, as Jupyter's own ■ does.

Like `conversation.live`, this leans on the `widget_manager` of anywidget 0.11. The widget is never displayed: it only
reveals and wires up a plain button, so a front end that cannot run it shows nothing rather than an error.
"""

import uuid

import anywidget
import traitlets

from refkeeper_nb.view import html_text


class Stop(anywidget.AnyWidget):
    _esm = """
    export default {
      initialize({ model }) {
        const kernel = model.widget_manager.kernel;
        if (!kernel) return;
        const button = `[data-stops="${model.get("name")}"]`;
        const style = document.head.appendChild(document.createElement("style"));
        style.textContent = `.refkeeper ${button} { display: block !important }`;
        const stop = (click) => click.target.closest(button) && kernel.interrupt();
        document.addEventListener("click", stop);
        return () => {
          style.remove();
          document.removeEventListener("click", stop);
        };
      },
    };
    """
    name = traitlets.Unicode().tag(sync=True)

    def __init__(self) -> None:
        super().__init__(name=uuid.uuid4().hex)

    def button(self, label: str) -> str:
        return f'<button hidden data-stops="{self.name}">{html_text(label)}</button>'

    def dismiss(self) -> None:
        self.close()
        self.layout.close()
