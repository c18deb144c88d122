// The embedded data, and what all parts of the page use. Each view is built on demand, and text from
// the firmware's source reaches the page only as text nodes.
"use strict";

const { about, protocols, types } = JSON.parse(document.getElementById("data").textContent);
const PAGE_SIZE = 200;
const narrowScreen = matchMedia("(max-width: 46rem)");
const isRecord = (type) => Boolean(type.members);
const address = (type) => (type.kind === "protocol" ? `protocol ${type.name}` : (type.kind === "typedef" ? "typedef " : "") + type.id);
const byAddress = new Map([...types, ...protocols].map((type) => [address(type), type]));
const listed = types.filter((type) => type.anonymous !== "member" && !type.incomplete);
const plural = (count, word) => `${count.toLocaleString("en")} ${word}${count === 1 ? "" : "s"}`;
const place = (type) => (type.file || "") + (type.line ? `:${type.line}` : "");

function make(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat(Infinity)) if (child || child === 0) node.append(child);
  return node;
}

function link(id, ...text) {
  return make("a", { href: "#" + encodeURIComponent(id) }, text.length ? text : id);
}

// An address is `#TYPE`, or `#TYPE/MEMBER`.
function linkToPart(id, part, ...text) {
  return make("a", { href: `#${encodeURIComponent(id)}/${encodeURIComponent(part)}` }, text);
}

const tags = (facts) => facts.filter(Boolean).map((fact) => make("span", { className: "tag" }, fact));

function amount(bits) {
  const bytes = Math.floor(bits / 8);
  return [bytes || !bits ? plural(bytes, "byte") : "", bits % 8 ? plural(bits % 8, "bit") : ""].filter(Boolean).join(" ");
}

function table(columns, rows) {
  const head = make("tr", {}, columns.map(([title, className]) => make("th", { className }, title)));
  const body = rows.map((row) => (row instanceof Node ? row : tableRow(columns, row)));
  return make("div", { className: "sheet" }, make("table", {}, make("thead", {}, head), make("tbody", {}, body)));
}

function tableRow(columns, cells, part) {
  const row = make("tr", {}, cells.map((cell, i) => make("td", { className: columns[i][1] }, cell)));
  if (part) row.dataset.part = part;
  return row;
}

// A table of the first rows, which says how many there are, and can show the rest.
function longTable(columns, items, rowOf, limit = PAGE_SIZE) {
  const holder = make("div", {}, table(columns, items.slice(0, limit).map(rowOf)));
  if (items.length <= limit) return holder;
  const showMore = () => {
    const longer = longTable(columns, items, rowOf, limit + 5 * PAGE_SIZE);
    holder.replaceWith(longer);
    longer.querySelectorAll("tbody tr")[limit].querySelector("a")?.focus();
  };
  holder.append(make("p", { className: "faint" }, `The first ${limit} of ${items.length.toLocaleString("en")}. `, make("button", { onclick: showMore }, "Show more")));
  return holder;
}

function label(member) {
  if (member.name) return member.name;
  if (member.role) return member.role === "vptr" ? "(vtable pointer)" : `(base ${member.type})`;
  return member.bitfield ? "(unnamed)" : `(${byAddress.get(member.holds).kind})`;
}
