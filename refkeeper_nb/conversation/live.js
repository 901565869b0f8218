// Sends the notebook's cells, saved or not, to the kernel, or wires up a Stop button. See live.py.

const TEXT_TYPES = ["text/markdown", "text/html", "text/latex", "application/json", "text/plain"];
const EMBEDDED_FILE = /data:[\w/+.-]{1,60};base64,[A-Za-z0-9+/=]*/g;
const PART_BYTES = 2 ** 21; // the server closes the connection on a message of 10 MiB

function withoutPictures({ text, data = {} }) {
  const entries = Object.entries(data).map(([type, value]) => [type, TEXT_TYPES.includes(type) ? value : ""]);
  return { text, data: Object.fromEntries(entries) };
}

function describe(cell, includeTools) {
  const source = cell.sharedModel.getSource();
  const outputs = cell.type === "code" && (includeTools || /^\s*%%ai\b/.test(source)) ? cell.outputs.toJSON() : [];
  return {
    id: cell.id,
    cell_type: cell.type,
    source: source.replace(EMBEDDED_FILE, ""),
    outputs: outputs.map(withoutPictures),
  };
}

function sendCells({ message_type, nonce, client, include_tools }, context, kernel) {
  // Another browser tab may show an older state of the same notebook.
  if (client && client !== kernel.clientId) return;

  const cells = context?.model.cells;
  const notebook = cells && { path: context.localPath, cells: Array.from(cells, (c) => describe(c, include_tools)) };
  const bytes = new TextEncoder().encode(JSON.stringify(notebook ?? null));
  for (let start = 0; start < bytes.length; start += PART_BYTES) {
    kernel.sendControlMessage({
      channel: "control",
      header: {
        msg_id: `${nonce}-${kernel.clientId}-${start}`,
        msg_type: message_type,
        session: kernel.clientId,
        username: kernel.username,
        date: new Date().toISOString(),
        version: "5.3",
      },
      parent_header: {},
      metadata: {},
      content: { nonce, size: bytes.length },
      buffers: [bytes.slice(start, start + PART_BYTES).buffer],
    });
  }
}

function wireStopButton(name, kernel) {
  const button = `[data-stops="${name}"]`;
  const style = document.head.appendChild(document.createElement("style"));
  style.textContent = `.refkeeper ${button} { display: block !important }`;
  const stop = (click) => click.target.closest(button) && kernel.interrupt();
  document.addEventListener("click", stop);
  return () => {
    style.remove();
    document.removeEventListener("click", stop);
  };
}

export default {
  initialize({ model }) {
    const request = model.get("request");
    const context = model.widget_manager.context;
    const kernel = context?.sessionContext.session?.kernel ?? model.widget_manager.kernel;
    if (!kernel) return;
    return request.stops ? wireStopButton(request.stops, kernel) : sendCells(request, context, kernel);
  },
};
