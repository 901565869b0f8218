// The browser's half of live.py: it reads and edits the notebook's cells, and wires up Stop and links to cells.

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

// JupyterLab follows a link to a cell, or to a line of a file, as it does one in a Markdown cell.
function jump({ source, cellId, cell, line }, context, names, linkHandler) {
  const ids = Array.from(context.model.cells, (each) => each.id);
  const name = context.path.split("/").pop();
  const isHere = source === name || (names.has(source) && ids.includes(cellId));
  const id = isHere && !ids.includes(cellId) ? ids[cell - 1] : cellId;
  const path = isHere ? context.path : context.path.slice(0, -name.length) + source;
  const link = document.body.appendChild(document.createElement("a"));
  linkHandler.handleLink(link, path, cell ? `#cell-id=${id}` : `#line=${(line || 1) - 1}`);
  link.click();
  link.remove();
}

function wire(mark, { context, rendermime }, kernel) {
  const [button, place] = [`.${mark} .rk-stop`, `.${mark} [data-source]`];
  const canJump = context?.model.cells && rendermime?.linkHandler;
  const style = document.head.appendChild(document.createElement("style"));
  style.textContent = `${button} { display: block !important }`;
  if (canJump) style.textContent += `.refkeeper${place} { color: var(--rk-link); pointer-events: auto }`;

  const names = new Set(); // that this notebook has had
  const remember = () => names.add(context?.path.split("/").pop());
  remember();
  context?.pathChanged.connect(remember);

  function follow({ target }) {
    if (target.closest(button)) kernel.interrupt();
    if (canJump && target.closest(place)) jump(target.closest(place).dataset, context, names, rendermime.linkHandler);
  }
  function unwire() {
    style.remove();
    document.removeEventListener("click", follow);
  }
  document.addEventListener("click", follow);
  context?.disposed.connect(unwire);
  return unwire;
}

export default {
  initialize({ model }) {
    const request = model.get("request");
    const context = model.widget_manager.context;
    const kernel = context?.sessionContext.session?.kernel ?? model.widget_manager.kernel;
    if (!kernel) return;
    return request.mark ? wire(request.mark, model.widget_manager, kernel) : answer(request, context, kernel);
  },
};
