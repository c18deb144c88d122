// Builds each view on demand from the embedded data. Text from the firmware's source reaches the
// page only as text nodes.
"use strict";

const { about, protocols, types } = JSON.parse(document.getElementById("data").textContent);
const PAGE_SIZE = 200;
const isRecord = (type) => Boolean(type.members);
const address = (type) => (type.kind === "typedef" ? "typedef " : "") + type.id;
const byAddress = new Map(types.map((type) => [address(type), type]));
const listed = types.filter((type) => type.anonymous !== "member" && !type.incomplete);
const plural = (count, word) => `${count.toLocaleString("en")} ${word}${count === 1 ? "" : "s"}`;
const place = (type) => (type.file || "") + (type.line ? `:${type.line}` : "");

function make(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat(2)) if (child || child === 0) node.append(child);
  return node;
}

function link(id, ...text) {
  return make("a", { href: "#" + encodeURIComponent(id) }, text.length ? text : id);
}

function amount(bits) {
  const bytes = Math.floor(bits / 8);
  return [bytes || !bits ? plural(bytes, "byte") : "", bits % 8 ? plural(bits % 8, "bit") : ""].filter(Boolean).join(" ");
}

function table(columns, rows) {
  const head = make("tr", {}, columns.map(([title, className]) => make("th", { className }, title)));
  const body = rows.map((row) => make("tr", {}, row.map((cell, i) => make("td", { className: columns[i][1] }, cell))));
  return make("table", {}, head, body);
}

function label(member) {
  if (member.name) return member.name;
  if (member.role) return member.role === "vptr" ? "(vtable pointer)" : `(base ${member.type})`;
  return member.bitfield ? "(unnamed)" : `(${byAddress.get(member.holds).kind})`;
}

// A record's members at their absolute offsets, with nameless structs opened in place.
function spansOf(record, base, members = record.members) {
  const spans = members.flatMap((member) => {
    const held = byAddress.get(member.holds);
    const start = base + member.offsetBits;
    const opens = held && held.kind === "struct" && !held.name && held.size * 8 === member.sizeBits && record.kind === "union";
    const inPlace = held && held.kind === "struct" && !member.name && !member.role;
    return opens || inPlace ? spansOf(held, start) : [{ member, held, start, size: member.sizeBits }];
  });
  const holes = members === record.members ? record.padding : [];
  return spans.concat(holes.map((hole) => ({ start: base + hole.offsetBits, size: hole.sizeBits }))).sort((a, b) => a.start - b.start);
}

const hues = new Map();
function colour(node, member) {
  if (!hues.has(member)) hues.set(member, 60 + ((150 + hues.size * 101) % 270));
  node.style.setProperty("--hue", hues.get(member));
  return node;
}

// Pointing at a member lights up its cells and its row together.
const partners = new Map();
function pairUp(node, member) {
  if (!partners.has(member)) partners.set(member, []);
  partners.get(member).push(node);
  node.onmouseenter = node.onmouseleave = (event) =>
    partners.get(member).forEach((other) => other.classList.toggle("lit", event.type === "mouseenter"));
  return node;
}

function cellFor(span, long) {
  const name = span.member ? label(span.member) : "padding";
  const cell = span.held ? link(span.held.id, name) : make("div", {}, name);
  cell.className = "cell" + (span.member ? "" : " padding") + (long ? " long" : "");
  cell.title = `${name}: ${amount(span.size)} at byte ${Math.floor(span.start / 8)}` + (span.start % 8 ? `, bit ${span.start % 8}` : "");
  if (long) cell.append(` (${amount(span.size)})`);
  return span.member ? pairUp(colour(cell, span.member), span.member) : cell;
}

// One grid column for each bit. The whole rows of a long member fold into one.
function drawMap(spans, width) {
  const map = make("div", { className: "map" });
  map.style.gridTemplateColumns = `4rem repeat(${width}, minmax(0, 1fr))`;
  const put = (node, row, column, count) => {
    node.style.gridArea = `${row} / ${column + 2} / auto / span ${count}`;
    map.append(node);
  };
  for (let bit = 0; bit < width; bit += 8) put(make("div", { className: "ruler" }, `+${bit / 8}`), 1, bit, 8);
  let row = 1;
  let rowStart = -1;
  for (const span of spans) {
    for (let at = span.start, end = span.start + span.size; at < end;) {
      const column = at % width;
      if (at - column !== rowStart) put(make("div", { className: "address" }, (rowStart = at - column) / 8), ++row, -1, 1);
      const wholeRows = column ? 0 : Math.floor((end - at) / width);
      const count = Math.min(width - column, end - at);
      put(cellFor(span, wholeRows > 1), row, column, count);
      at += wholeRows > 1 ? wholeRows * width : count;
    }
  }
  return map;
}

function drawReadings(union, base, width) {
  return make("div", { className: "readings" }, union.members.map((member) => [
    make("h3", {}, `as ${label(member)}`, member.case && make("span", { className: "faint" }, ` when case ${member.case}`)),
    drawLayout(spansOf(union, base, [member]), width),
  ]).flat());
}

function drawLayout(spans, width) {
  const unions = spans.filter((span) => span.held && span.held.kind === "union" && span.held.size * 8 === span.size);
  return make("div", {}, drawMap(spans, width), unions.map((span) => [
    make("p", { className: "faint" }, `Readings of ${label(span.member)}` + (span.member.select ? `, selected by ${span.member.select}` : "")),
    drawReadings(span.held, span.start, width),
  ]));
}

function memberRows(record, base, depth) {
  const parts = record.members.concat(record.padding.map((hole) => ({ ...hole, isPadding: true })));
  return parts.sort((a, b) => a.offsetBits - b.offsetBits).flatMap((member) => {
    const start = base + member.offsetBits;
    const cell = (className, ...children) => make("td", { className }, children);
    const inBits = member.bitfield || start % 8;
    const where = [cell("number", Math.floor(start / 8) + (inBits ? `:${start % 8}` : "")), cell("number", amount(member.sizeBits))];
    const name = cell("code", member.isPadding ? "padding" : [colour(make("span", { className: "swatch" }), member), label(member)]);
    name.style.paddingLeft = `${0.3 + depth * 1.2}rem`;
    if (member.isPadding) return [make("tr", { className: "padding" }, where, name, cell(""), cell(""))];
    const target = member.holds || member.pointsTo;
    const hints = ["count", "select", "case", "scale", "offset", "unit", "as"].filter((key) => member[key]).map((key) => `${key}=${member[key]}`);
    const tags = hints.concat(member.enum ? [link(member.enum)] : []).map((hint) => make("span", { className: "tag" }, hint));
    const row = make("tr", {}, where, name, cell("code", target ? link(target, member.type) : member.type), cell("", tags, member.description));
    const held = byAddress.get(member.holds);
    return [pairUp(row, member), ...(held && held.anonymous === "member" && isRecord(held) ? memberRows(held, start, depth + 1) : [])];
  });
}

function recordSections(type) {
  const hasBits = spansOf(type, 0).some((span) => span.start % 8 || span.size % 8);
  const width = hasBits || type.size <= 4 ? 32 : 64;
  const members = table([["Offset", "number"], ["Size", "number"], ["Member", "code"], ["Type", "code"], ["Description", ""]], []);
  for (const row of memberRows(type, 0, 0)) members.append(row);
  return [
    make("h2", {}, type.kind === "union" ? "Readings" : "Layout"),
    hasBits && make("p", { className: "faint" }, `In each byte the ${type.endian === "big" ? "most" : "least"} significant bit is on the left.`),
    type.kind === "union" ? drawReadings(type, 0, width) : drawLayout(spansOf(type, 0), width),
    make("h2", {}, "Members"),
    members,
  ];
}

function enumSections(type) {
  const hex = (value) => (value.startsWith("-") ? "" : "0x" + BigInt(value).toString(16));
  const rows = type.enumerators.map((item) => [item.value, hex(item.value), item.name, item.description]);
  return [make("h2", {}, "Enumerators"), table([["Value", "number"], ["Hex", "number"], ["Name", "code"], ["Description", ""]], rows)];
}

function usedBy(type) {
  const rows = [];
  for (const user of type.kind === "typedef" ? [] : types) {
    for (const use of user.members || [user]) {
      const how = use === user ? "names it" : use.pointsTo === type.id ? "points to it" : use.holds === type.id ? "holds it" : "reads as it";
      if ([use.holds, use.pointsTo, use.enum].includes(type.id) && !(use === user && user.id === type.id))
        rows.push([link(address(user)), use === user ? "" : label(use), how]);
    }
  }
  const more = rows.length > PAGE_SIZE && make("p", { className: "faint" }, `and ${rows.length - PAGE_SIZE} more`);
  return rows.length ? [make("h2", {}, "Used by"), table([["Type", "code"], ["Member", "code"], ["How", ""]], rows.slice(0, PAGE_SIZE)), more] : [];
}

function typeView(type) {
  const key = type.incomplete ? type.id : type.conflictsAs;
  const rivals = key ? types.filter((other) => other.conflictsAs === key && other !== type) : [];
  const facts = [
    type.incomplete ? "declared only" : plural(type.size, "byte"), type.align && `align ${type.align}`,
    type.wastedBits && `${amount(type.wastedBits)} of padding`, type.endian && `${type.endian}-endian`,
    type.messageId && `message id ${type.messageId}`, place(type),
  ];
  const target = type.holds || type.pointsTo;
  return [
    make("h1", {}, address(type)),
    make("p", {}, facts.filter(Boolean).map((fact) => make("span", { className: "tag" }, fact))),
    type.description && make("p", {}, type.description),
    type.uncertain && make("p", { className: "alert" }, `This layout is uncertain: ${type.uncertain}.`),
    rivals.map((other) => make("p", { className: "alert" }, "Conflicts with ", link(address(other)), ` at ${place(other)}.`)),
    type.kind === "typedef" && make("p", {}, "Stands for ", target ? link(target, type.type) : type.type, type.base !== type.type && `, which is ${type.base}`, "."),
    isRecord(type) ? recordSections(type) : type.enumerators ? enumSections(type) : [],
    usedBy(type),
  ];
}

function protocolSections(protocol) {
  const keys = ["sync", "framing", "id", "length", "checksum", "trailer", "holds-header", "short", "long", "gaps"];
  return [
    make("h2", {}, `Protocol ${protocol.name}`),
    table([["Key", "code"], ["Value", "code"]], [["header", link(protocol.header)], ...keys.filter((key) => protocol[key]).map((key) => [key, protocol[key]])]),
    table([["Id", "number"], ["Message", "code"]], protocol.messages.map((message) => [message.id, link(message.type)])),
  ];
}

function overview() {
  const records = listed.filter(isRecord);
  const count = (kind) => plural(listed.filter((type) => type.kind === kind).length, kind);
  const section = (title, chosen, column, value) => chosen.length > 0 && [
    make("h2", {}, title),
    table([["Type", "code"], ["Size", "number"], [column, "number"], ["Where", ""]],
      chosen.slice(0, PAGE_SIZE).map((type) => [link(address(type)), plural(type.size, "byte"), value(type), place(type)])),
    chosen.length > PAGE_SIZE && make("p", { className: "faint" }, `and ${chosen.length - PAGE_SIZE} more`),
  ];
  const facts = [plural(records.length, "record"), count("enum"), count("typedef"), about.triple, `${about.compiler}'s ABI`, `fingerprint ${about.fingerprint}`];
  const wasteful = records.filter((type) => type.wastedBits).sort((a, b) => b.wastedBits - a.wastedBits).slice(0, 20);
  return [
    make("h1", {}, about.title),
    make("p", {}, facts.map((fact) => make("span", { className: "tag" }, fact))),
    about.note && make("p", { className: "alert" }, about.note),
    about.missing.length > 0 && make("p", { className: "alert" }, `This database is partial. It lacks ${about.missing.join(", ")}.`),
    section("Conflicting definitions", listed.filter((type) => type.conflictsAs), "", () => ""),
    section("Uncertain layouts", listed.filter((type) => type.uncertain), "", () => ""),
    protocols.map(protocolSections),
    section("Messages", records.filter((type) => type.messageId).sort((a, b) => a.messageId - b.messageId), "Id", (type) => type.messageId),
    section("Most wasted space", wasteful, "Padding", (type) => amount(type.wastedBits)),
    section("Largest records", records.slice().sort((a, b) => b.size - a.size).slice(0, 10), "Members", (type) => type.members.length),
  ];
}

function namesIn(type) {
  return (type.members || type.enumerators || []).flatMap((part) => {
    const held = byAddress.get(part.holds);
    return [part.name || "", ...(held && held.anonymous === "member" ? namesIn(held) : [])];
  });
}

const search = document.getElementById("search");
const results = document.getElementById("results");
const rank = { struct: 0, union: 0, enum: 1, typedef: 2 };
const entries = listed
  .filter((type) => !(type.kind === "typedef" && type.pointsTo === type.id))
  .map((type) => ({ type, id: type.id.toLowerCase(), order: rank[type.kind] + 3 * (type.file || "").startsWith("<") }))
  .sort((a, b) => a.order - b.order);

function markCurrent() {
  for (const item of results.querySelectorAll("a")) item.toggleAttribute("aria-current", item.hash === location.hash && Boolean(item.hash));
}

function showResults(limit = PAGE_SIZE) {
  const wanted = search.value.trim().toLowerCase();
  const byName = [];
  const byMember = [];
  for (const entry of entries) {
    if (entry.id.includes(wanted)) {
      byName.push([entry.type, entry.type.size]);
      continue;
    }
    entry.names ??= namesIn(entry.type);
    const member = entry.names.find((name) => name.toLowerCase().includes(wanted));
    if (member) byMember.push([entry.type, "." + member]);
  }
  const found = byName.concat(byMember);
  document.getElementById("count").textContent = plural(found.length, "type");
  results.replaceChildren(...found.slice(0, limit).map(([type, note]) =>
    make("li", {}, link(address(type), make("span", { title: type.id }, address(type)), make("span", { className: "faint" }, note)))));
  if (found.length > limit) results.append(make("li", {}, make("button", { onclick: () => showResults(limit + 5 * PAGE_SIZE) }, "Show more")));
  markCurrent();
}

function route() {
  const type = byAddress.get(new URLSearchParams("id=" + location.hash.slice(1)).get("id"));
  const main = document.getElementById("main");
  hues.clear();
  partners.clear();
  main.replaceChildren(...make("div", {}, type ? typeView(type) : overview()).childNodes);
  main.scrollTop = 0;
  document.title = `${type ? type.id : about.title} - StructDB`;
  markCurrent();
}

search.oninput = () => showResults();
search.onkeydown = (event) => event.key !== "Enter" || results.querySelector("a")?.click();
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === search) return;
  event.preventDefault();
  search.select();
});
addEventListener("hashchange", route);
showResults();
route();
