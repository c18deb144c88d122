// The search box and its list. Each word must be in a type's name, or in that of one of its parts.

const search = document.getElementById("search");
const results = document.getElementById("results");
const KIND_ORDER = { protocol: -1, struct: 0, union: 0, enum: 1, typedef: 2 };
const entries = [...protocols, ...listed]
  .filter((type) => !(type.kind === "typedef" && type.pointsTo === type.id))
  .map((type) => ({ type, text: address(type).toLowerCase(), name: (type.name || "").toLowerCase(), order: KIND_ORDER[type.kind] + 3 * (type.file || "").startsWith("<") }))
  .sort((a, b) => a.order - b.order);

function namesIn(type) {
  return (type.members || type.enumerators || []).flatMap((part) => {
    const held = byAddress.get(part.holds);
    return [...(part.name ? [part.name] : []), ...(held && held.anonymous === "member" && isRecord(held) ? namesIn(held) : [])];
  });
}

// The lower the rank, the better: an exact type, an exact part, a type, a part.
function matchOf(entry, words) {
  const whole = words.join(" ");
  if (words.length && (entry.name === whole || entry.text === whole)) return { rank: 0 };
  const rest = words.filter((word) => !entry.text.includes(word));
  if (!words.length) return { rank: 2 };
  entry.parts ??= namesIn(entry.type).map((name) => [name, name.toLowerCase()]);
  const exact = entry.parts.find(([, text]) => text === (rest.length ? rest.join(" ") : whole));
  if (exact) return { rank: 1, parts: [exact[0]] };
  if (!rest.length) return { rank: 2 };
  const withAll = entry.parts.find(([, text]) => rest.every((word) => text.includes(word)));
  if (withAll) return { rank: 3, parts: [withAll[0]] };
  const each = rest.map((word) => entry.parts.find(([, text]) => text.includes(word))?.[0]);
  return each.every(Boolean) ? { rank: 4, parts: [...new Set(each)] } : undefined;
}

function marked(text, words) {
  if (!words.length) return text;
  const anyWord = new RegExp(`(${words.map((word) => word.replace(/[^\w]/g, "\\$&")).join("|")})`, "i");
  return text.split(anyWord).map((piece, i) => (i % 2 ? make("mark", {}, piece) : piece));
}

function resultItem({ type, parts }, words) {
  const name = make("span", {}, marked(address(type), words));
  const note = make("span", { className: "faint" }, parts ? marked(parts.map((part) => "." + part).join(" "), words) : type.size);
  return make("li", {}, parts ? linkToPart(address(type), parts.at(-1), name, note) : link(address(type), name, note));
}

function markCurrent() {
  const page = (hash) => hash.split("/")[0];
  for (const item of results.querySelectorAll("a")) {
    if (page(item.hash) === page(location.hash)) item.setAttribute("aria-current", "page");
    else item.removeAttribute("aria-current");
  }
}

function showResults(limit = PAGE_SIZE) {
  const words = search.value.toLowerCase().split(/[\s.]+/).filter(Boolean);
  const found = entries.map((entry) => ({ type: entry.type, ...matchOf(entry, words) })).filter((each) => each.rank !== undefined).sort((a, b) => a.rank - b.rank);
  document.getElementById("count").textContent = found.length ? plural(found.length, "result") : "Nothing has all those words";
  results.replaceChildren(...found.slice(0, limit).map((each) => resultItem(each, words)));
  const showMore = () => {
    showResults(limit + 5 * PAGE_SIZE);
    results.querySelectorAll("a")[limit].focus();
  };
  if (found.length > limit) results.append(make("li", {}, make("button", { onclick: showMore }, "Show more")));
  markCurrent();
}

search.oninput = () => showResults();
search.onkeydown = (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  results.querySelector("a")?.click();
};
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === search) return;
  event.preventDefault();
  search.select();
});
showResults();
