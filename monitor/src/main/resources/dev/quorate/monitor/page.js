'use strict';

// Everything from the node goes into the page as text nodes: nothing here builds markup from strings.

const POLL_MS = 1000;
const PLOTTED_SAMPLES = 120;
const SILENT_AFTER_MS = 3000;
const MAX_OBSERVERS = 200;

const samples = [];
const byId = (id) => document.getElementById(id);
const format = (number) => number.toLocaleString('en', { maximumFractionDigits: 2 });

function element(tag, className, ...children) {
  const created = document.createElement(tag);
  if (className) created.className = className;
  created.append(...children);
  return created;
}

function shape(tag, attributes, ...children) {
  const created = document.createElementNS('http://www.w3.org/2000/svg', tag);
  Object.entries(attributes).forEach(([name, value]) => created.setAttribute(name, value));
  created.append(...children);
  return created;
}

function fillTable(id, rows) {
  const cell = (value) => (typeof value === 'number' ? element('td', 'number', format(value)) : element('td', '', value));
  byId(id).replaceChildren(...rows.map((row) => element('tr', '', ...row.map(cell))));
}

function condition(replica, status) {
  if (replica.lag === undefined) return ['warn', 'unknown', 'no leader to ask'];
  if (replica.id === status.leader) return ['good leader', 'leader', `epoch ${status.epoch}`];
  if (replica.silenceMs < 0) return ['bad', 'down', 'never heard from'];
  if (replica.silenceMs > SILENT_AFTER_MS) return ['bad', 'down', `for ${Math.round(replica.silenceMs / 1000)} s`];
  const lag = `${format(replica.lag)} behind`;
  if (replica.inRepair) return ['warn', 'in repair', lag];
  return ['good', replica.voter ? 'follower' : 'observer', lag];
}

function showReplicas(status) {
  const card = (replica) => {
    const [style, role, detail] = condition(replica, status);
    return element('div', `replica ${style}`, element('b', '', replica.id), element('span', '', role), element('span', '', detail));
  };
  const voters = status.replicas.filter((replica) => replica.voter);
  const observers = status.replicas.filter((replica) => !replica.voter).sort((a, b) => b.lag - a.lag || a.id - b.id);
  const more = observers.length > MAX_OBSERVERS ? [`and ${format(observers.length - MAX_OBSERVERS)} more`] : [];
  byId('voters').replaceChildren(...(voters.length ? voters : status.voterIds).map(card));
  byId('observers').replaceChildren(...observers.slice(0, MAX_OBSERVERS).map(card), ...more, observers.length ? '' : 'None');
}

function plot(id, unit, valueBetween) {
  // A second without a commit has no latency, and is left out.
  const values = samples.slice(1).map((sample, i) => Math.max(0, valueBetween(samples[i], sample))).filter(Number.isFinite);
  const top = Math.max(...values, 0) || 1;
  const step = 500 / Math.max(1, values.length - 1);
  const points = values.map((value, i) => `${i * step},${105 - (value / top) * 85}`).join(' ');
  const seconds = Math.round((samples.at(-1).nowMs - samples[0].nowMs) / 1000);
  byId(id).replaceChildren(
    shape('line', { x1: 0, x2: 500, y1: 20, y2: 20 }),
    shape('line', { x1: 0, x2: 500, y1: 105, y2: 105 }),
    shape('polyline', { points }),
    shape('text', { x: 0, y: 14 }, `${format(top)} ${unit}`),
    shape('text', { x: 500, y: 14, 'text-anchor': 'end' }, `now ${format(values.at(-1) ?? 0)} ${unit}; last ${seconds} s`),
  );
}

function showPlots(status) {
  samples.push(status);
  if (samples.length > PLOTTED_SAMPLES) samples.shift();
  plot('rate', '/s', (a, b) => (a.highWatermark < 0 ? 0 : ((b.highWatermark - a.highWatermark) * 1000) / (b.nowMs - a.nowMs)));
  // Only the leader times commits.
  const kind = status.state === 'leader' ? 'commits' : 'syncs';
  byId('latency-title').textContent = kind === 'commits' ? 'Commit latency, mean' : 'Sync latency of this node, mean';
  plot('latency', 'ms', (a, b) => ((b[kind].seconds - a[kind].seconds) * 1000) / (b[kind].count - a[kind].count));
}

function showVerdict(style, text) {
  byId('verdict').className = style;
  byId('verdict').textContent = text;
}

function showStatus(status) {
  byId('identity').textContent = `node ${status.node}, ${status.state}` + (status.cluster ? `, cluster ${status.cluster}` : '');
  const obstacle = status.obstacle ?? (status.leader < 0 ? 'No leader: this node answers from its cache.' : null);
  showVerdict(obstacle ? 'bad' : 'good', obstacle ?? 'Ready');
  byId('totals').textContent =
    `${format(Math.max(0, status.highWatermark))} records committed; ${format(status.topics)} topics, ` +
    `${format(status.partitions)} partitions, ${format(status.leaderless)} without a leader`;
  byId('search').disabled = !status.showsNames;
  showReplicas(status);
  showPlots(status);
  fillTable('brokers', status.brokers.map((each) => [String(each.id), each.state, each.rack, each.leaders, each.replicas]));
  fillTable('changes', status.changes.map((each) => [new Date(each.timestampMs).toLocaleTimeString(), each.offset, each.what, each.subject]));
}

async function get(path) {
  return (await fetch(path, { signal: AbortSignal.timeout(5000) })).json();
}

async function search() {
  const text = byId('search').value;
  if (byId('search').disabled) {
    byId('matches').textContent = 'Names are hidden, because this node has an authorizer.';
    return;
  }
  const found = await get(`topics.json?q=${encodeURIComponent(text)}`);
  if (text !== byId('search').value) return;
  const shown = found.topics.length < found.matches ? `; the first ${found.topics.length} are shown` : '';
  byId('matches').textContent = `${format(found.matches)} found${shown}`;
  fillTable('topics', found.topics.map((each) => [each.name, each.partitions, each.leaderless, each.underReplicated]));
}

async function refresh() {
  try {
    showStatus(await get('status.json'));
    await search();
  } catch {
    showVerdict('bad', 'This node does not answer.');
  }
  setTimeout(refresh, POLL_MS);
}

byId('search').value = new URLSearchParams(location.search).get('q') ?? '';
byId('search').addEventListener('input', search);
refresh();
