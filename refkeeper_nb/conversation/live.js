// The browser's half of live.py: it reads and edits the notebook's cells, and wires up a Stop button.

const TEXT_TYPES = ["text/markdown", "text/html", "text/latex", "application/json", "text/plain"];
const EMBEDDED_FILE = /data:[\w/+.-]{1,60};base64,[A-Za-z0-9+/=]*/g;
const PART_BYTES = 2 ** 21; // the server closes the connection on a message of 10 MiB

function withoutPictures({ text, data = {} }) {
  const entries = Object.entries(data).map(([type, value]) => [type, TEXT_TYPES.includes(type) ? value : ""]);
  return { text, data: Object.fromEntries(entries) };
}

function read({ include_tools, verbatim }, context) {
  const cells = Array.from(context.model.cells, (cell) => {
    const source = cell.sharedModel.getSource();
    const hasOutputs = cell.type === "code" && (include_tools || /^\s*%%ai\b/.test(source));
    return {
      id: cell.id,
      cell_type: cell.type,
      source: verbatim ? source : source.replace(EMBEDDED_FILE, ""),
      outputs: hasOutputs ? cell.outputs.toJSON().map(withoutPictures) : [],
    };
  });
  return { path: context.localPath, cells };
}

// All cells or none. Each change is one step of its cell's Undo, apart from any typing before and after it.
function replace({ changes }, context) {
  const cells = new Map(Array.from(context.model.cells, (cell) => [cell.id, cell.sharedModel]));
  for (const [id, [old]] of Object.entries(changes)) {
    if (cells.get(id)?.getSource() !== old) return { refused: "changed" };
    if (context.model.readOnly || cells.get(id).getMetadata("editable") === false) return { refused: "locked" };
  }
  for (const [id, [, source]] of Object.entries(changes)) {
    const cell = cells.get(id);
    cell.undoManager?.stopCapturing();
    cell.setSource(source);
    cell.undoManager?.stopCapturing();
  }
  return {};
}

function append({ source }, context) {
  if (context.model.readOnly) return { refused: "locked" };
  context.model.sharedModel.undoManager.stopCapturing();
  context.model.sharedModel.addCell({ cell_type: "markdown", source });
  return {};
}

function answer(request, context, kernel) {
  const { message_type, nonce, client, task } = request;
  // Another browser tab may show an older state of the same notebook.
  if (client && client !== kernel.clientId) return;

  const reply = context?.model.cells ? { read, replace, append }[task](request, context) : null;
  const bytes = new TextEncoder().encode(JSON.stringify(reply));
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
    return request.stops ? wireStopButton(request.stops, kernel) : answer(request, context, kernel);
  },
};
