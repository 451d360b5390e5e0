// A backend for each capability, in memory, that keeps to docs/guide/capabilities.md and records what it is asked.
window.reset = () => {
  Object.assign(window, { requests: [], files: new Map(), messages: [], offsets: new Map(), rows: [], overrides: {} });
};
window.reset();

function listed(path, recursive) {
  const folder = path === "" || path.endsWith("/") ? path : `${path}/`;
  const found = new Map();
  for (const [name, { blob, modified }] of window.files) {
    const [first, deeper] = name.slice(folder.length).split("/");
    if (name !== path && !name.startsWith(folder)) continue;
    if (name !== path && deeper && !recursive) found.set(first, { path: folder + first, is_folder: true });
    else found.set(name, { path: name, size: blob.size, modified, permissions: "-rw-r--r--" });
  }
  return [...found.values()];
}

const common = { connections: () => ["main", "archive"], validate: () => {} };
const ofFiles = {
  ...common,
  list({ path, recursive, page_token }) {
    const [all, start] = [listed(path, recursive), Number(page_token ?? 0)];
    return { files: all.slice(start, start + 2), next_page_token: start + 2 < all.length ? String(start + 2) : null };
  },
  read: ({ path }) =>
    path.includes("locked") ? Promise.reject(new Error("Permission denied")) : window.files.get(path).blob,
};
const positionOf = ({ sync_name, start_offset }, partition) =>
  window.offsets.get(`${sync_name} ${partition}`) ?? (start_offset === "earliest" ? 0 : Infinity);

const actions = {
  database: {
    ...common,
    read: ({ limit }) => window.rows.slice(0, limit ?? undefined),
    write: () => {},
    upsert: () => {},
  },
  google_analytics: { read: ({ offset, limit }) => window.rows.slice(offset, offset + limit) },
  sftp: ofFiles,
  cloud: {
    ...ofFiles,
    write({ path, data, must_be_new }) {
      if (must_be_new && window.files.has(path)) throw new Error(`${path} exists`);
      window.files.set(path, { blob: data, modified: Date.now() });
    },
  },
  kafka: {
    ...common,
    topics: () => ["clicks", "orders"],
    read: (request) =>
      window.messages
        .filter(({ partition, offset }) => offset >= positionOf(request, partition))
        .slice(0, request.limit),
    commit({ sync_name, offsets }) {
      for (const { partition, offset } of offsets) window.offsets.set(`${sync_name} ${partition}`, Number(offset));
    },
    reset_offsets: () => window.offsets.clear(),
  },
};

const mapValues = (object, change) => Object.fromEntries(Object.entries(object).map(([k, v]) => [k, change(v, k)]));
window.backends = mapValues(actions, (offered) =>
  mapValues(offered, (act, name) => (request, context) => {
    window.requests.push({ ...request, data: request.data?.toRows?.() ?? null });
    return (window.overrides[name] ?? act)(request, context);
  }),
);
