// A table that sorts by any column, and shows a long list a page at a time.
//
// A column has a `label`, a `value(row)` to sort by, and perhaps a `cell(row)` to show in its place, a `help`
// sentence, and a `kind`: "text" is set to the left, and "wide" is left out on a phone. With `hasInitial`, a phone
// shows only the label's first letter, and with `leastFirst`, sorting starts from the smallest.

const TEAMS_A_PAGE = 30;
const byName = new Intl.Collator(undefined, { numeric: true }).compare;

class SortedTable {
  constructor(columns, rows, pageSize = Infinity) {
    Object.assign(this, { columns, pageSize, sortedBy: null, isDescending: false, page: 0 });
    this.headings = columns.map(column => this.#heading(column));
    this.body = element("tbody");
    this.pager = element("div", { class: "pager" });
    const table = element("table", {}, element("thead", {}, element("tr", {}, ...this.headings)), this.body);
    this.root = element("div", {}, element("div", { class: "sheet" }, table), this.pager);
    this.show(rows);
  }

  show(rows) {
    this.rows = this.sortedBy ? [...rows].sort((first, second) => this.#compare(first, second)) : rows;
    this.#turnTo(0);
  }

  #heading(column) {
    const label = column.hasInitial ? shortened(column.label[0], column.label.slice(1)) : [column.label];
    const button = element("button", { title: column.help ?? "" }, ...label);
    button.onclick = () => this.#sortBy(column);
    return element("th", { class: column.kind ?? "", scope: "col" }, column.value ? button : column.label);
  }

  #sortBy(column) {
    const mostFirst = !column.kind?.includes("text") && !column.leastFirst;
    this.isDescending = column === this.sortedBy ? !this.isDescending : mostFirst;
    this.sortedBy = column;
    for (const cell of this.headings) cell.removeAttribute("aria-sort");
    this.headings[this.columns.indexOf(column)].setAttribute("aria-sort", this.isDescending ? "descending" : "ascending");
    this.show(this.rows);
  }

  #compare(firstRow, secondRow) {
    const first = this.sortedBy.value(firstRow) ?? null, second = this.sortedBy.value(secondRow) ?? null;
    if (first === null || second === null) return (first === null) - (second === null); // the unknown go last
    const order = typeof first === "string" ? byName(first, second) : first - second;
    return this.isDescending ? -order : order;
  }

  #turnTo(page) {
    const size = Math.min(this.pageSize, this.rows.length), first = page * size;
    const rows = this.rows.slice(first, first + size);
    const cell = (column, row) => element("td", { class: column.kind ?? "" }, cellOf(column, row));
    this.body.replaceChildren(...rows.map(row => element("tr", {}, ...this.columns.map(column => cell(column, row)))));
    this.pager.replaceChildren(this.rows.length ? "" : "Nothing fits.");
    if (this.rows.length <= this.pageSize) return;
    const [back, on] = [element("button", {}, "Previous"), element("button", {}, "Next")];
    back.disabled = page === 0;
    on.disabled = first + size >= this.rows.length;
    back.onclick = () => this.#turnTo(page - 1);
    on.onclick = () => this.#turnTo(page + 1);
    const range = [first + 1, first + rows.length, this.rows.length].map(count => count.toLocaleString("en"));
    this.pager.append(back, `${range[0]} to ${range[1]} of ${range[2]}`, on);
  }
}

function cellOf(column, row) {
  if (column.value && (column.value(row) ?? null) === null) return "–";
  return (column.cell ?? column.value)(row);
}

// A tooltip cannot be opened on a phone, so the same sentences are also listed under the table.
function glossary(columns) {
  const terms = columns.filter(column => column.help);
  const entries = terms.flatMap(column => [element("dt", {}, column.label), element("dd", {}, column.help)]);
  return element("details", { class: "glossary" }, element("summary", {}, "What the columns mean"), element("dl", {}, ...entries));
}
