// The arithmetic of conventions. The browser tests put the golden cases to these functions.
const rows = {
  // Rules O2 to O4. `span(i)` is where row i starts, where its scored targets start, and its end.
  // `tokenCount` includes the prefix.
  cut(tokenCount, length, stride, options) {
    const extra = options.last_target === "next" ? 1 : 0, size = length + extra;
    const whole = tokenCount < size ? 0 : Math.floor((tokenCount - size) / stride) + 1;
    const reach = whole && (whole - 1) * stride + size;
    const hasTail = options.tail !== "drop" && reach < tokenCount && tokenCount - whole * stride > extra;
    const span = (index) => {
      const start = index === whole && options.tail === "back" ? Math.max(0, tokenCount - size) : index * stride;
      const seen = options.overlap === "once" && index ? (index - 1) * stride + size : 0;
      return { start, scored: Math.max(start + 1, seen), end: Math.min(start + size, tokenCount) };
    };
    return { count: whole + (hasTail ? 1 : 0), span };
  },

  // Rule S1.
  mt19937(seed) {
    const state = new Uint32Array(624);
    state[0] = seed;
    for (let i = 1; i < 624; i++) state[i] = Math.imul(1812433253, state[i - 1] ^ (state[i - 1] >>> 30)) + i;
    let at = 0;
    return () => {
      const mixed = (state[at] & 0x80000000) | (state[(at + 1) % 624] & 0x7fffffff);
      let word = (state[at] = state[(at + 397) % 624] ^ (mixed >>> 1) ^ (mixed & 1 ? 0x9908b0df : 0));
      at = (at + 1) % 624;
      word ^= word >>> 11;
      word ^= (word << 7) & 0x9d2c5680;
      word ^= (word << 15) & 0xefc60000;
      return (word ^ (word >>> 18)) >>> 0;
    };
  },

  // Rules K2 and K3, as in compare/conventions.py: how many times each token is a scored target.
  scoring(convention, tokenCount, { length, stride: given, size }, seed) {
    const isRandom = convention.order === "random", prefix = convention.options.prefix === null ? 0 : 1;
    const stride = { given: isRandom ? 1 : given, length, "length+1": length + 1 }[convention.stride];
    const { count, span } = rows.cut(tokenCount + prefix, length, stride, convention.options);
    const drawn = count && Math.floor((tokenCount - 1) / (length * size)) * size;
    const used = { sliding: count, blocks: count - (count % size), random: drawn }[convention.order];
    const draw = rows.mt19937(seed), times = new Int32Array(tokenCount + 2), starts = new Int32Array(used);
    for (let index = 0; index < used; index++) {
      const { start, scored, end } = span(isRandom ? draw() % count : index);
      starts[index] = start - prefix;
      times[scored] += 1;
      times[end] -= 1;
    }
    for (let at = 1; at < times.length; at++) times[at] += times[at - 1];
    return { stride, starts, times: times.subarray(prefix, prefix + tokenCount) };
  },
};
