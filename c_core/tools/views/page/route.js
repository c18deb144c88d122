// Shows the view that the address names, and keeps the reader's place in each entry of the history.

const main = document.getElementById("main");
const scroller = () => (narrowScreen.matches ? document.scrollingElement : main);
const places = new Map(); // an entry's key to how it was left
let currentKey;
let currentHash;

function readAddress() {
  return location.hash.slice(1).split("/").map((part) => new URLSearchParams("part=" + part.replace(/[+&]/g, encodeURIComponent)).get("part"));
}

function viewOf(id) {
  const type = byAddress.get(id);
  if (!id) return overview();
  if (!type) return missingView(id);
  return type.kind === "protocol" ? protocolView(type) : typeView(type);
}

function focusOn(node) {
  if (!node.matches("a")) node.tabIndex = -1;
  node.focus({ preventScroll: true });
}

// The view is kept whole, with any table that the reader has made longer.
function leave() {
  if (!currentKey) return;
  places.set(currentKey, { hash: currentHash, nodes: [...main.childNodes], top: scroller().scrollTop, focus: document.activeElement });
  if (places.size > 20) places.delete(places.keys().next().value);
}

function comeBack(place) {
  main.replaceChildren(...place.nodes);
  scroller().scrollTop = place.top;
  focusOn(main.contains(place.focus) ? place.focus : main.querySelector("h1"));
}

function arrive([id, part], isFirst) {
  hues.clear();
  partners = new Map();
  main.replaceChildren(...make("div", {}, viewOf(id)).childNodes);
  const chosen = part && [...main.querySelectorAll("[data-part]")].find((node) => node.dataset.part === part);
  if (part && !chosen) main.querySelector("h1").after(make("p", { className: "alert" }, `It has no '${part}'.`));
  scroller().scrollTop = 0;
  if (chosen) {
    chosen.classList.add("chosen");
    chosen.scrollIntoView({ block: chosen.matches("tr") ? "center" : "start" });
  } else if (narrowScreen.matches && (id || !isFirst)) {
    main.scrollIntoView();
  }
  if (chosen || !isFirst) focusOn(chosen || main.querySelector("h1"));
}

function route() {
  const isFirst = !currentKey;
  const [id, part] = readAddress();
  leave();
  if (!history.state) history.replaceState(Math.random() + 1, "");
  currentKey = history.state;
  currentHash = location.hash;
  const place = places.get(currentKey);
  if (place?.hash === currentHash) comeBack(place);
  else arrive([id, part], isFirst);
  document.title = `${id || about.title} - StructDB`;
  markCurrent();
}

history.scrollRestoration = "manual";
addEventListener("hashchange", route);
// A link to where the reader is changes no address, but must still bring that place into view.
addEventListener("click", (event) => {
  const target = event.target.closest("a");
  if (target && target.id !== "skip" && target.hash === location.hash) arrive(readAddress(), false);
});
document.getElementById("skip").onclick = (event) => {
  event.preventDefault();
  main.querySelector("h1").scrollIntoView();
  focusOn(main.querySelector("h1"));
};
route();
