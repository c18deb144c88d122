// The form that sends a message. Each value goes to the server as it was typed, and `encode` there checks it.

const MOST_ELEMENT_FIELDS = 16;
const commandType = /** @type {HTMLSelectElement} */ (byId("type"));

/** @typedef {{ path: string, input: HTMLElement, error: HTMLElement, read: () => unknown }} Field An empty one reads as undefined. */
/** @type {Field[]} */
let fields = [];
/**
 * The elements that were added to each list, which are sent even if they are left empty.
 * @type {Map<string, unknown[]>}
 */
const lists = new Map();
/**
 * What was typed, by type and path, so that it survives a new database.
 * @type {Map<string, string>}
 */
const typed = new Map();

/** @param {Outline} outline @param {string} key */
function makeFlags(outline, key) {
  const chosen = () => boxes.filter((box) => box.checked).map((box) => box.value);
  const boxes = (outline.enumerators ?? []).filter(([, value]) => value !== "0")
    .map(([value]) => make("input", { type: "checkbox", value, checked: Boolean(typed.get(key)?.split("|").includes(value)) }));
  const input = make("div", { className: "flags", onchange: () => typed.set(key, chosen().join("|")) }, boxes.map((box) => make("label", {}, box, ` ${box.value}`)));
  input.setAttribute("role", "group");
  return { input, read: () => chosen().join("|") || undefined };
}

/** @param {Outline} outline @param {string} key @returns {{ input: HTMLElement, read: () => unknown }} */
function makeInput(outline, key) {
  if (outline.kind === "flags") return makeFlags(outline, key);
  const names = outline.kind === "bool" ? ["false", "true"] : outline.enumerators?.map(([name]) => name);
  const isList = outline.kind === "array";
  const placeholder = isList ? "1, 2, 3" : (!outline.isChoice && outline.zero) || "";
  const options = (names ?? []).map((name) => make("option", { value: name, selected: name === placeholder }, name));
  const input = names ? make("select", {}, !names.includes(placeholder) && make("option", { value: "" }, placeholder), options)
    : make("input", { placeholder, spellcheck: false });
  const earlier = typed.get(key);
  if (earlier !== undefined && (!names || names.includes(earlier))) input.value = earlier;
  input.oninput = () => typed.set(key, input.value);
  const read = () => {
    const text = outline.kind === "text" ? input.value : input.value.trim();
    return text && isList ? text.split(/\s*,\s*|\s+/) : text || undefined;
  };
  return { input, read };
}

/**
 * A list that is long or has no fixed length starts empty, and grows by a button.
 * @param {Outline} element @param {number} capacity @param {string} path
 */
function makeElements(element, capacity, path) {
  const key = `${commandType.value} ${path}`;
  const isFixed = capacity > 0 && capacity <= MOST_ELEMENT_FIELDS;
  const length = isFixed ? capacity : Number(typed.get(key)) || 0;
  /** @param {string} text @param {number} change */
  const button = (text, change) => {
    const id = `${text} ${path}`;
    const onclick = () => {
      typed.set(key, String(length + change));
      showForm();
      (document.getElementById(id) ?? byId("send")).focus();
    };
    return make("button", { type: "button", id, ariaLabel: `${text}: ${path}`, onclick }, text);
  };
  if (!isFixed && length) lists.set(path, Array(length).fill({ record: {}, array: [] }[String(element.kind)] ?? ""));
  const elements = Array.from({ length }, (_, i) => makeFields(element, `[${i}]`, `${path}[${i}]`));
  return [elements, !isFixed && make("p", {}, button("Add an element", 1), " ", length > 0 && button("Remove the last", -1))];
}

/**
 * A union's members, and all that they hold, are sent only if they are filled in.
 * @param {Outline} outline @param {string} name @param {string} path @returns {unknown}
 */
function makeFields(outline, name, path) {
  const { element, capacity = 0, isChoice } = outline;
  const isPlainList = element && !["record", "array", "text"].includes(element.kind) && (!capacity || capacity > MOST_ELEMENT_FIELDS);
  if (outline.kind === "record" || (element && !isPlainList)) {
    const parts = element ? makeElements({ ...element, isChoice }, capacity, path)
      : outline.members.map((member) => makeFields({ ...member, isChoice: isChoice || member.isChoice }, member.name ?? "", `${path}${path && "."}${member.name}`));
    return path ? make("fieldset", {}, make("legend", {}, name), parts) : parts;
  }
  const { input, read } = makeInput(outline, `${commandType.value} ${path}`);
  const error = make("small", { className: "error", id: `error-${fields.length}` });
  input.id = `field-${fields.length}`;
  input.dataset.path = path;
  input.setAttribute("aria-label", path);
  input.setAttribute("aria-describedby", error.id);
  fields.push({ path, input, error, read });
  return make("div", { className: "field" }, make("label", { htmlFor: input.id }, name), input, make("span", { className: "faint" }, outline.unit ?? element?.unit),
    error, outline.description && !name.startsWith("[") && make("small", { className: "faint" }, outline.description));
}

/** @param {string} text @param {boolean} isError */
function showOutcome(text, isError) {
  setText(byId("sent"), text);
  byId("sent").className = isError ? "error" : "faint";
}

function showForm() {
  const outline = outlineOfTrack(commandType.value);
  fields = [];
  lists.clear();
  fill(byId("fields"), outline && makeFields(outline, "value", ""));
  showOutcome("", false);
}

function showCommands() {
  const names = known.about.canSend ? known.about.messages.map(({ name }) => name).sort() : [];
  const chosen = names.find((name) => name === commandType.value) ?? names.find((name) => /command|cmd|request/i.test(name)) ?? names[0];
  byId("command").hidden = !names.length;
  fill(commandType, names.map((name) => make("option", { value: name, selected: name === chosen }, name)));
  showForm();
}

/**
 * An error starts with the path of its member, and goes beside the field that holds that.
 * @param {string} reason
 */
function showRefusal(reason) {
  const [, path = "", cause = reason] = reason.match(/^(?:payload\.)?([\w$.[\]]+): (.*)/s) ?? [];
  const field = fields.find((each) => path === each.path || path.startsWith(`${each.path}[`));
  showOutcome(field ? "Nothing was sent." : `Nothing was sent: ${reason}.`, true);
  if (!field) return;
  setText(field.error, path === field.path ? cause : `${path}: ${cause}`);
  field.input.setAttribute("aria-invalid", "true");
  field.input.focus();
}

async function sendCommand() {
  for (const { input, error } of fields) {
    setText(error, "");
    input.removeAttribute("aria-invalid");
  }
  const payload = Object.fromEntries([...lists, ...fields.map(({ path, read }) => [path, read()])]);
  try {
    const { size } = await ask("send", { type: commandType.value, payload, revision: known.about.revision });
    showOutcome(`Sent ${plural(size, "byte")} at ${new Date().toLocaleTimeString("en-GB")}.`, false);
  } catch (error) {
    showRefusal(reasonOf(error));
  }
}

commandType.onchange = showForm;
byId("form").onsubmit = (event) => {
  event.preventDefault();
  sendCommand();
};
