// Regular expressions that cannot freeze the page.
//
// The browser's engine backtracks, so `(\w+\.?)+Foo` takes it ages on one long name. Such a pattern
// runs as an automaton instead, which looks at each character once. The browser still checks the
// syntax, and decides what a single character or class matches.

/** An escape, a class, the start of a group, a repetition, or any other character. */
const PATTERN_TOKEN =
  /\\(?:x[\da-f]{2}|u[\da-f]{4}|c[a-z]|.)|\[(?:\\.|[^\]\\])*\]|\((?:\?(?:P?<\w+>|<?[=!]|[ims-]*[:)]))?|(?:[*+?]|\{\d+(?:,\d*)?\})\??|./gis;
const REPETITION = /^(?:[*+?]|\{\d)/;
const INLINE_FLAGS = /^\(\?[ims-]+[:)]$/;
/** Look-around and back-references, which no automaton can do. */
const NEEDS_BACKTRACKING = /^(?:\(\?<?[=!]|\\[1-9k])/;
const MAX_PATTERN_STEPS = 5_000;
const MAX_KNOWN_STATES = 10_000;

/**
 * What is left of a pattern at some point. It takes a character, or else leads on if its condition holds.
 * @typedef {{ id: number, takes?: RegExp, holds?: (before: string, after: string) => boolean, next: Step[] }} Step
 * @typedef {(next: Step) => Step} Piece
 * @typedef {{ steps: Step[], before: string, moves: (Situation | undefined)[], ends?: boolean }} Situation
 */

/** @type {Record<string, Step["holds"]>} */
const ANCHORS = {
  "^": (before) => before === "",
  $: (_, after) => after === "",
  "\\b": (before, after) => /\w/.test(before) !== /\w/.test(after),
  "\\B": (before, after) => /\w/.test(before) === /\w/.test(after),
};

/**
 * A test for a pattern, which may have `(?i)` as on the command line. Throws a SyntaxError if it is not valid.
 * @param {string} pattern
 * @param {boolean} matchCase
 * @returns {(text: string) => boolean}
 */
export function compilePattern(pattern, matchCase) {
  const tokens = Array.from(pattern.match(PATTERN_TOKEN) ?? []);
  const ignoresCase = !matchCase || tokens[0] === "(?i)";
  if (tokens[0] === "(?i)") tokens.shift();
  const plain = tokens.map((token) =>
    INLINE_FLAGS.test(token) ? (token.endsWith(":") ? "(?:" : "") : token.replace("(?P<", "(?<"),
  );
  const native = new RegExp(plain.join(""), ignoresCase ? "i" : "");
  const repeatsGroup = tokens.some((token, at) => REPETITION.test(token) && tokens[at - 1] === ")");
  if (tokens.some((token) => NEEDS_BACKTRACKING.test(token))) {
    if (repeatsGroup)
      throw new SyntaxError("a group cannot repeat beside a look-around or a back-reference");
  } else if (
    repeatsGroup ||
    tokens.filter((token) => REPETITION.test(token) || token === ")").length > 1 ||
    tokens.some((token) => INLINE_FLAGS.test(token))
  ) {
    const automaton = new Automaton(tokens, ignoresCase);
    return (text) => automaton.test(text);
  }
  return (text) => native.test(text);
}

class Automaton {
  /**
   * @param {string[]} tokens
   * @param {boolean} ignoresCase
   */
  constructor(tokens, ignoresCase) {
    this.tokens = tokens.toReversed();
    this.stepCount = 0;
    this.success = this.step({ next: [] });
    this.first = this.alternatives(ignoresCase)(this.success);
    /** @type {Map<string, Situation>} */
    this.known = new Map();
    /** @type {Situation} */
    this.matched = { steps: [], before: "", moves: [] };
  }

  /** @param {Omit<Step, "id">} fields */
  step(fields) {
    if (this.stepCount > MAX_PATTERN_STEPS) throw new SyntaxError("it repeats too much");
    return { id: this.stepCount++, ...fields };
  }

  /**
   * Parses up to the end of a group.
   * @param {boolean} ignoresCase
   * @returns {Piece}
   */
  alternatives(ignoresCase) {
    /** @type {Piece[][]} */
    const branches = [[]];
    for (let token = this.tokens.pop(); token && token !== ")"; token = this.tokens.pop()) {
      const pieces = branches[branches.length - 1];
      const setsCase = INLINE_FLAGS.test(token) && token.includes("i");
      const isBlind = setsCase ? !/-.*i/.test(token) : ignoresCase;
      if (token === "|") branches.push([]);
      else if (token.startsWith("(?") && token.endsWith(")")) ignoresCase = isBlind;
      else if (token.startsWith("(")) pieces.push(this.alternatives(isBlind));
      else if (REPETITION.test(token)) pieces.push(this.repeated(pieces.pop(), token));
      else pieces.push(this.single(token, ignoresCase));
    }
    return (next) =>
      this.step({
        next: branches.map((pieces) => pieces.reduceRight((rest, piece) => piece(rest), next)),
      });
  }

  /**
   * @param {string} token
   * @param {boolean} ignoresCase
   * @returns {Piece}
   */
  single(token, ignoresCase) {
    const test = Object.hasOwn(ANCHORS, token)
      ? { holds: ANCHORS[token] }
      : { takes: new RegExp(token, ignoresCase ? "i" : "") };
    return (next) => this.step({ ...test, next: [next] });
  }

  /**
   * @param {Piece | undefined} piece
   * @param {string} token
   * @returns {Piece}
   */
  repeated(piece = (next) => next, token) {
    const counts = { "*": "0,", "+": "1,", "?": "0,1" }[token[0]] ?? token.replace(/[{}?]/g, "");
    const [least, most = least] = counts
      .split(",")
      .map((count) => (count ? Number(count) : Infinity));
    return (next) => {
      let rest = this.step({ next: [next] });
      if (most === Infinity) rest.next.push(piece(rest));
      else
        for (let count = least; count < most; count++)
          rest = this.step({ next: [next, piece(rest)] });
      for (let count = 0; count < least; count++) rest = piece(rest);
      return rest;
    };
  }

  /**
   * The steps that can be reached before the character `after`. A match may start anywhere.
   * @param {Situation} situation
   * @param {string} after
   */
  reach({ steps, before }, after) {
    const reached = new Set([this.first, ...steps]);
    for (const { takes, holds, next } of reached) {
      if (!takes && (holds?.(before, after) ?? true)) for (const step of next) reached.add(step);
    }
    return reached;
  }

  /**
   * @param {Step[]} steps
   * @param {string} before
   */
  situation(steps, before) {
    const key =
      before +
      steps
        .map(({ id }) => id)
        .sort()
        .join();
    if (this.known.size > MAX_KNOWN_STATES) this.known.clear();
    const situation = this.known.get(key) ?? { steps, before, moves: [] };
    this.known.set(key, situation);
    return situation;
  }

  /**
   * @param {Situation} from
   * @param {string} character
   */
  move(from, character) {
    const reached = this.reach(from, character);
    if (reached.has(this.success)) return this.matched;
    const steps = [...reached].flatMap(({ takes, next }) => (takes?.test(character) ? next : []));
    // Anchors only care whether it was a part of a word.
    return this.situation([...new Set(steps)], /\w/.test(character) ? "a" : " ");
  }

  /** @param {string} text */
  test(text) {
    let now = this.known.get("") ?? this.situation([], "");
    for (let at = 0; at < text.length; at++) {
      const code = text.charCodeAt(at);
      const next = now.moves[code] ?? this.move(now, text[at]);
      now.moves[code] = next;
      now = next;
      if (now === this.matched) return true;
    }
    now.ends ??= this.reach(now, "").has(this.success);
    return now.ends;
  }
}
