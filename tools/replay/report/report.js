// The part of a replay's report that runs in the browser. All its state is in the address's
// fragment, so that any view is a link. Text reaches the page only as text nodes.

/**
 * @typedef {{name: string, type: number, offset: number, size: number, element: number,
 *            row: number, fields?: Field[]}} Field
 * @typedef {{name: string, size: number, fields?: Field[]}} Region
 * @typedef {{turn: number, regions: [number, number, string][],
 *            named: Record<string, [string, string][]>}} World  as worlds.h describes it
 * @typedef {[turn: number, kind: number, player: number, text: string, holder?: number]} Entry
 * @typedef {{first: number, last: number, rate: number, kinds: string[], names: string[][],
 *            events: Entry[], regions: Region[], worlds: World[]}} Data
 * @typedef {{now: Uint8Array, before: Uint8Array|null}} Bytes  a region in two worlds
 *
 * @typedef {object} Part  a node of the tree: it has a `value`, or else children
 * @property {string} label
 * @property {string} path
 * @property {() => boolean} changed
 * @property {() => [now: string, before: string|null]} [value]
 * @property {string} [note]
 * @property {boolean} [isList]
 * @property {Part} [size]  a region's count of items, which only a search shows
 * @property {number} count
 * @property {(index: number) => Part} child
 */

const EVENTS_AROUND = 100;
const LONGEST_LIST = 100;
const MOST_FOUND = 200;
const TYPE = {I8: 1, U8: 2, I16: 3, I32: 5, I64: 7, FIX: 9, BOOL: 11, CHAR: 12};

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLInputElement} */ (document.getElementById(id));
}

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {...(Node|string)} children
 */
function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    element.setAttribute(name, value);
  }
  element.append(...children);
  return element;
}

/** @type {Data} */
const data = JSON.parse(byId('data').textContent || '');

// ---- The address ----

/** @param {string} name */
function setting(name) {
  return new URLSearchParams(location.hash.slice(1)).get(name) || '';
}

function currentTurn() {
  const turn = Math.floor(Number(setting('turn'))) || 0;
  return Math.min(Math.max(turn, data.first), data.last);
}

/** @param {Record<string, string|number>} changes */
function addressWith(changes) {
  const settings = new URLSearchParams(location.hash.slice(1));
  for (const [name, value] of Object.entries({show: '', ...changes})) {
    if (value === '') {
      settings.delete(name);
    } else {
      settings.set(name, String(value));
    }
  }
  return `#${settings}`;
}

/**
 * Its address is made when it is used, since the other settings may have changed by then.
 * @param {Record<string, string|number>} changes
 * @param {string} text
 */
function link(changes, text) {
  const anchor = make('a', {href: addressWith(changes)}, text);
  for (const event of ['pointerdown', 'focus']) {
    anchor.addEventListener(event, () => anchor.setAttribute('href', addressWith(changes)));
  }
  return anchor;
}

/** @param {number} turn */
function clock(turn) {
  const hundredths = Math.floor(turn * 100 / data.rate);
  const seconds = (hundredths % 6000 / 100).toFixed(2).padStart(5, '0');
  return `${Math.floor(hundredths / 6000)}:${seconds}`;
}

// ---- Events ----

/**
 * @param {number} player
 * @param {number} holder  how many had the seat before
 */
function nameOf(player, holder = 0) {
  return player < 0 ? '' : data.names[player]?.[holder] || `player ${player}`;
}

function showEvents() {
  const [turn, player, kind] = [currentTurn(), setting('player'), setting('kind')];
  const text = setting('text').toLowerCase();
  const found = data.events.filter((entry) =>
    (player === '' || String(entry[2]) === player) &&
    (kind === '' || data.kinds[entry[1]] === kind) &&
    (text === '' || entry[3].toLowerCase().includes(text)));
  const next = found.findIndex((entry) => entry[0] >= turn);
  const middle = next < 0 ? found.length - 1 : next;
  const [start, end] = [Math.max(middle - EVENTS_AROUND, 0), middle + EVENTS_AROUND];
  const rows = found.slice(start, end).map((entry) =>
    make('tr', entry[0] === turn ? {class: 'now'} : {},
      make('td', {class: 'number'}, link({turn: entry[0]}, String(entry[0]))),
      make('td', {class: 'number'}, clock(entry[0])),
      ...[nameOf(entry[2], entry[4]), data.kinds[entry[1]], entry[3]].map((cell) =>
        make('td', {}, cell))));
  const headings = ['Turn', 'Time', 'Player', 'Kind', 'Text'].map((name, column) =>
    make('th', column < 2 ? {class: 'number'} : {}, name));
  const table = make('table', {}, make('tr', {}, ...headings), ...rows);
  const list = byId('event-list');
  list.replaceChildren(rows.length > 0 ? table : 'No event matches.');
  if (start > 0) {
    list.prepend(link({turn: found[start - 1][0]}, `${start} earlier`));
  }
  if (end < found.length) {
    list.append(link({turn: found[end][0]}, `${found.length - end} later`));
  }
  if (rows.length > 0) {
    list.scrollTop = rows[middle - start].offsetTop - list.clientHeight / 4;
  }
}

// ---- Worlds ----

/**
 * @param {Uint8Array} before
 * @param {number} size
 * @param {string} base64
 */
function patched(before, size, base64) {
  const patch = atob(base64);
  if (patch === '' && size === before.length) {
    return before;
  }
  const bytes = new Uint8Array(size);
  bytes.set(before.subarray(0, size));
  let at = 0;
  const varint = () => {
    let value = 0;
    for (let scale = 1, byte = 128; byte >= 128; scale *= 128) {
      byte = patch.charCodeAt(at++);
      value += byte % 128 * scale;
    }
    return value;
  };
  for (let to = 0; at < patch.length;) {
    to += varint();
    for (let left = varint(); left > 0; left--) {
      bytes[to++] = patch.charCodeAt(at++);
    }
  }
  return bytes;
}

/**
 * @param {number} world
 * @param {number} region
 * @returns {Bytes}
 */
function bytesOf(world, region) {
  let [before, now] = [new Uint8Array(), new Uint8Array()];
  for (const each of data.worlds.slice(0, world + 1)) {
    const [, shown, patch] = each.regions[region];
    [before, now] = [now, patched(now, shown * data.regions[region].size, patch)];
  }
  return {now, before: world > 0 ? before : null};
}

/**
 * As the command line shows it.
 * @param {Uint8Array} bytes
 * @param {number} type
 */
function format(bytes, type) {
  if (type === TYPE.CHAR) {
    return JSON.stringify(new TextDecoder().decode(bytes).replace(/\0+$/, ''))
      .replace(/[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g, '?');
  }
  const signed = [TYPE.I8, TYPE.I16, TYPE.I32, TYPE.I64, TYPE.FIX].includes(type);
  if (bytes.length === 8) {
    const view = new DataView(bytes.buffer, bytes.byteOffset, 8);
    return String(signed ? view.getBigInt64(0, true) : view.getBigUint64(0, true));
  }
  const [bits, range] = [bytes.reduceRight((sum, byte) => sum * 256 + byte, 0), 256 ** bytes.length];
  const number = signed && bits >= range / 2 ? bits - range : bits;
  if (type === TYPE.FIX) {
    return (number / 65536).toFixed(5).replace(/0{1,4}$/, '');
  }
  return String(type === TYPE.BOOL && number <= 1 ? number === 1 : number);
}

/** @returns {Part} */
function noChild() {
  throw new RangeError('A value has no parts.');
}

/**
 * @param {Bytes} bytes
 * @param {number} start
 * @param {number} end
 */
function differ({now, before}, start, end) {
  let at = start;
  while (before !== null && before !== now && at < end && now[at] === before[at]) {
    at++;
  }
  return before !== null && before !== now && at < end;
}

/**
 * `size` bytes of a field: all of it, one row, or one value.
 * @param {Bytes} bytes
 * @param {Field} field
 * @param {{label: string, path: string, offset: number, size: number, isWhole: boolean}} place
 * @returns {Part}
 */
function partOf(bytes, field, {label, path, offset, size, isWhole}) {
  const end = offset + size;
  const changed = () => differ(bytes, offset, end);
  const hasRows = isWhole && field.row !== 0;
  const stride = hasRows ? field.row : field.element;
  const members = field.fields;
  if (hasRows || (size > stride && field.type !== TYPE.CHAR)) {
    return {label, path, changed, isList: true, count: size / stride, child: (i) =>
      partOf(bytes, field, {label: `[${i}]`, path: `${path}[${i}]`, offset: offset + i * stride,
        size: stride, isWhole: false})};
  }
  if (members !== undefined && members[0].name === '') {
    return partOf(bytes, members[0], {label, path, offset, size, isWhole: true});
  }
  if (members !== undefined) {
    return {label, path, changed, count: members.length, child: (i) =>
      partOf(bytes, members[i], {label: members[i].name, path: `${path}.${members[i].name}`,
        offset: offset + members[i].offset, size: members[i].size, isWhole: true})};
  }
  const {now, before} = bytes;
  return {label, path, changed, count: 0, child: noChild, value: () => [
    format(now.subarray(offset, end), field.type),
    before !== null && end <= before.length ? format(before.subarray(offset, end), field.type) : null,
  ]};
}

/**
 * @param {[string, string][]} places
 * @param {[string, string][]|undefined} earlier
 * @returns {Part[]}
 */
function namedParts(places, earlier) {
  const [now, before] = [new Map(places), new Map(earlier)];
  // A zero in an array is left out of the list.
  const read = (/** @type {Map<string, string>} */ values, /** @type {string} */ path) =>
    values.get(path) || (path.endsWith(']') ? '0' : 'none');
  return [...new Set([...now.keys(), ...before.keys()])].map((path) => ({
    label: path, path, count: 0, child: noChild,
    changed: () => earlier !== undefined && read(now, path) !== read(before, path),
    value: () => [read(now, path), read(before, path)],
  }));
}

/**
 * @param {number} world
 * @param {number} index
 * @returns {Part}
 */
function regionPart(world, index) {
  const {name, size, fields} = data.regions[index];
  const [count, shown] = data.worlds[world].regions[index];
  const earlier = data.worlds[world - 1];
  const wasResized = earlier !== undefined && earlier.regions[index][0] !== count;
  const note = `${count} item${count === 1 ? '' : 's'}` +
    (wasResized ? `, was ${earlier.regions[index][0]}` : '');
  /** @type {Part} */
  const counted = {label: 'count', path: `${name}.count`, count: 0, child: noChild,
    changed: () => wasResized,
    value: () => [String(count), wasResized ? String(earlier.regions[index][0]) : null]};
  const places = new Map(Object.entries(data.worlds[world].named)).get(name);
  if (places !== undefined) {
    const parts = namedParts(places, earlier && earlier.named[name]);
    return {label: name, path: '', note, count: parts.length, child: (i) => parts[i],
      size: counted, changed: () => wasResized || parts.some((part) => part.changed())};
  }
  const bytes = bytesOf(world, index);
  const byte = {name: '', type: TYPE.U8, offset: 0, size, element: 1, row: 0};
  const items = {...byte, type: 0, element: size, row: size, fields: fields || [byte]};
  const whole = {label: name, path: name, offset: 0, size: shown * size, isWhole: true};
  const part = partOf(bytes, items, whole);
  return {...part, size: counted, changed: () => wasResized || part.changed(),
    note: note + (shown < count ? `, of which ${shown} are here` : '')};
}

// ---- The tree ----

/** The branches that are open, which stay so from one world to the next. */
const opened = new Set();

/**
 * @param {Part} part
 * @param {string} label
 */
function valueRow(part, label) {
  const [now, before] = part.value ? part.value() : ['', null];
  const shown = !part.changed() ? [now] :
    before === null ? [make('mark', {}, now), ' new'] :
      [make('del', {}, before), ' \u2192 ', make('mark', {}, now)];
  return make('div', {class: 'value'}, `${label} = `, ...shown);
}

/**
 * The first few values inside it, on one line.
 * @param {Part} part
 * @returns {string}
 */
function preview(part) {
  if (part.value) {
    return part.value()[0];
  }
  const words = [];
  for (let i = 0; i < part.count && words.join(' ').length < 100; i++) {
    const inner = part.child(i);
    const text = inner.value ? preview(inner) : `(${preview(inner)})`;
    words.push(part.isList ? text : `${inner.label}=${text}`);
  }
  return words.join(' ') + (words.length < part.count ? ' \u2026' : '');
}

/**
 * The children of a long list, in groups.
 * @param {Part} part
 * @param {number} first
 * @param {number} end
 * @returns {Part[]}
 */
function childrenOf(part, first, end) {
  let step = 1;
  while ((end - first) / step > LONGEST_LIST) {
    step *= LONGEST_LIST;
  }
  return Array.from({length: Math.ceil((end - first) / step)}, (_, i) => {
    const [from, to] = [first + i * step, Math.min(first + (i + 1) * step, end)];
    if (step === 1) {
      return part.child(from);
    }
    /** @type {Part[]|undefined} */
    let inside;
    const child = (/** @type {number} */ at) => (inside = inside || childrenOf(part, from, to))[at];
    const changed = () => {
      let at = from;
      while (at < to && !part.child(at).changed()) {
        at++;
      }
      return at < to;
    };
    const label = `[${from}..${to - 1}]`;
    let count = to - from;
    while (count > LONGEST_LIST) {
      count = Math.ceil(count / LONGEST_LIST);
    }
    return {label, path: (part.path || part.label) + label, note: '', count, child,
      changed: part.changed() ? changed : () => false};
  });
}

/**
 * @param {Part[]} parts
 * @returns {HTMLElement[]}
 */
function rowsOf(parts) {
  return parts.filter((part) => setting('changed') === '' || part.changed()).map((part) => {
    if (part.value) {
      return valueRow(part, part.label);
    }
    const label = part.changed() ? make('mark', {}, part.label) : part.label;
    const note = part.note !== undefined ? part.note : preview(part);
    const summary = make('summary', {}, label, make('span', {class: 'quiet'}, ` ${note}`));
    const branch = make('details', {}, summary);
    const key = part.path || part.label;
    const fill = () => {
      opened.add(key);
      if (branch.children.length === 1) {
        branch.append(make('div', {}, ...rowsOf(childrenOf(part, 0, part.count))));
      }
    };
    branch.addEventListener('toggle', () => branch.hasAttribute('open') ? fill() : opened.delete(key));
    if (opened.has(key)) {
      branch.setAttribute('open', '');
      fill();
    }
    return branch;
  });
}

/**
 * Tests whether a path holds this selector: an index may be left out, or be a range.
 * @param {string} selector
 * @returns {(path: string) => boolean}
 */
function matcher(selector) {
  /** @type {[number, number][]} */
  const ranges = [];
  const signs = /\[(\d+)\.\.(\d+)\]|\+(\d+)(?:\.\.(\d+))?|\*+|[^\w ]/gu;
  const pattern = new RegExp(selector.replace(signs, (sign, first, last, byte, lastByte) => {
    if (first || byte) {
      ranges.push([Number(first || byte), Number(last || lastByte || byte)]);
      return '[[+](\\d+)\\b\\]?';
    }
    return sign[0] === '*' ? '.*' : sign === '.' ? '(?:\\[\\d+\\])*\\.' : `\\${sign}`;
  }), 'i');
  return (path) => {
    const found = pattern.exec(path);
    return found !== null &&
      ranges.every(([first, last], i) => first <= +found[i + 1] && +found[i + 1] <= last);
  };
}

/**
 * A query is selectors or other parts of a path, with * for anything, and then perhaps =VALUE.
 * @param {Part[]} regions
 * @param {string} query
 */
function search(regions, query) {
  const [, path, value] = /^(.*?)(?:=(.*))?$/s.exec(query) || [];
  const selectors = path.split(',').map((each) => each.trim())
    .filter((each, i) => each !== '' || i === 0);
  const tests = selectors.map(matcher);
  const wanted = value === undefined ? '' : value.trim();
  const onlyChanged = setting('changed') !== '';
  /** @type {HTMLElement[]} */
  const rows = [];
  const matches = (/** @type {Part} */ part) =>
    tests.some((test) => test(part.path)) && (wanted === '' ||
      [wanted, `${wanted}.0`, `"${wanted}"`].includes(part.value ? part.value()[0] : ''));
  const visit = (/** @type {Part} */ part) => {
    if (onlyChanged && !part.changed()) {
      return;
    }
    if (part.value && matches(part)) {
      rows.push(valueRow(part, part.path));
    }
    for (let i = 0; i < part.count && rows.length <= MOST_FOUND; i++) {
      visit(part.child(i));
    }
  };
  regions.flatMap((region) =>
    region.size && selectors.includes(region.size.path) ? [region.size, region] : [region])
    .forEach(visit);
  const verdict = rows.length > MOST_FOUND ? `The first ${MOST_FOUND} that match:` :
    rows.length > 0 ? `${rows.length} found:` :
      `Nothing matches. The regions are ${data.regions.map(({name}) => name).join(', ')}.`;
  return [make('p', {class: 'quiet'}, verdict), ...rows.slice(0, MOST_FOUND)];
}

let treeShown = '';

function showWorld() {
  const turn = currentTurn();
  const index = Math.max(data.worlds.filter((world) => world.turn <= turn).length - 1, 0);
  const [before, world, after] = [-1, 0, 1].map((step) => data.worlds[index + step]);
  const wanted = JSON.stringify([index, setting('find'), setting('changed')]);
  if (wanted === treeShown) {
    return;
  }
  treeShown = wanted;
  byId('world-turn').replaceChildren(
    before ? link({turn: before.turn}, `\u2190 ${before.turn}`) : '',
    after ? link({turn: after.turn}, `${after.turn} \u2192`) : '',
    ` The world after ${world.turn} turns.`,
    before ? ` What changed since turn ${before.turn} is marked.` : '');
  const regions = data.regions.map((_, region) => regionPart(index, region));
  const rows = setting('find').trim() !== '' ? search(regions, setting('find')) : rowsOf(regions);
  byId('tree').replaceChildren(...rows.length > 0 ? rows : ['Nothing changed.']);
}

// ---- The controls ----

const FILTERS = ['player', 'kind', 'text', 'find'];
const turnCount = Math.max(data.last - data.first, 1);

function show() {
  const turn = currentTurn();
  for (const id of ['turn', 'slider', ...FILTERS]) {
    byId(id).value = FILTERS.includes(id) ? setting(id) : String(turn);
  }
  byId('changed').checked = setting('changed') !== '';
  byId('time').textContent = clock(turn);
  document.querySelectorAll('.cursor').forEach((line) => {
    for (const end of ['x1', 'x2']) {
      line.setAttribute(end, `${(turn - data.first) / turnCount * 100}%`);
    }
  });
  showEvents();
  showWorld();
}

/**
 * Typing and dragging replace the address, so that Back does not go through each step.
 * @param {Record<string, string|number>} changes
 */
function change(changes) {
  history.replaceState(null, '', addressWith(changes));
  show();
}

function follow() {
  show();
  const section = document.getElementById(setting('show') || 'none');
  if (section !== null) {
    section.scrollIntoView();
  }
}

for (const id of ['turn', 'slider']) {
  Object.assign(byId(id), {min: data.first, max: data.last});
  byId(id).addEventListener(id === 'turn' ? 'change' : 'input', () => change({turn: byId(id).value}));
}
for (const id of FILTERS) {
  let timer = 0;
  byId(id).addEventListener('input', () => {
    // A search of a large world is too slow to do on each key.
    clearTimeout(timer);
    timer = setTimeout(() => change({[id]: byId(id).value}), id === 'find' ? 200 : 0);
  });
}
byId('changed').addEventListener('change', () => change({changed: byId('changed').checked ? 1 : ''}));
byId('player').append(new Option('All players', ''), ...data.names.flatMap((names, player) => {
  const holders = names.map((_, holder) => nameOf(player, holder)).join(', then ');
  return names.length === 0 ? [] : [new Option(holders, String(player))];
}));
byId('kind').append(new Option('All kinds', ''), ...data.kinds.map((kind) => new Option(kind)));
document.querySelectorAll('h2').forEach((heading) => {
  const anchor = link({show: heading.id}, heading.textContent || '');
  anchor.addEventListener('click', () => heading.scrollIntoView());
  byId('sections').append(anchor);
});
document.querySelectorAll('.area > svg').forEach((area) => {
  const cursor = document.createElementNS('http://www.w3.org/2000/svg', 'line');
  cursor.setAttribute('class', 'cursor');
  cursor.setAttribute('y2', '100%');
  area.append(cursor);
  area.addEventListener('click', (event) => {
    const box = area.getBoundingClientRect();
    const share = (/** @type {MouseEvent} */ (event).clientX - box.left) / box.width;
    location.hash = addressWith({turn: data.first + Math.round(share * turnCount)});
  });
});
window.addEventListener('hashchange', follow);
follow();
