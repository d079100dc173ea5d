// Tokens as a reader can see them. This follows pieces.py.
const AROUND = 16;
const VISIBLE = { " ": "·", "\n": "↵", "\t": "→" };
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

const escaped = (character) => `\\u${character.codePointAt(0).toString(16).padStart(4, "0")}`;
const visible = (text) => text.replace(/[\p{C}\p{Z}]/gu, (character) => VISIBLE[character] ?? escaped(character));

function reading(tokens) {
  const continues = (at) => at < tokens.length && /^[89ab]/.test(data.bytes[tokens[at]]);

  function textOf(from, to) {
    const hex = tokens.slice(from, to).map((token) => data.bytes[token]).join("");
    return decoder.decode(Uint8Array.from(hex.match(/../g) ?? [], (byte) => parseInt(byte, 16)));
  }

  // The nearest place in one direction (-1 or 1) that is not inside a character.
  function boundary(at, step) {
    let place = at;
    while (place > 0 && continues(place) && Math.abs(place - at) < AROUND) place += step;
    return place;
  }

  function cellAt(at) {
    const from = boundary(at, -1), to = boundary(at + 1, 1);
    const whole = to - from > 1 ? visible(textOf(from, to)) : "";
    return { id: tokens[at], piece: data.pieces[tokens[at]], whole, continues: from < at };
  }

  const cellsAt = (from, to) => range(Math.max(0, Math.min(to, tokens.length) - from)).map((offset) => cellAt(from + offset));
  return { textOf, boundary, cellAt, cellsAt };
}
