// Turns articles into a feed.
const { createHash } = require("node:crypto");
const { gzipSync } = require("node:zlib");
const { marked } = require("marked");
const yaml = require("js-yaml");

const HEAD = "title: Prices\ntags: [shop, cart]\nauthor: {team: docs}\n".repeat(1);
const BODY = "## Prices\n\nA *cart* has [lines](lines.html), and each a `price`.\n\n".repeat(6);

function readArticle(number) {
  return { number, head: [1, 2, 3, 4, 5, 6].map(() => yaml.load(HEAD)), html: marked.parse(BODY) };
}

function score({ html }) {
  let sum = 0;
  for (let round = 0; round < 30; round++)
    for (let at = 0; at < html.length; at++) sum = (sum * 31 + html.charCodeAt(at)) % 65521;
  return sum;
}

function publish(articles) {
  const packed = gzipSync(JSON.stringify(articles.map((it) => ({ ...it, score: score(it) }))));
  return createHash("sha256").update(packed).digest("hex");
}

function main() {
  for (let round = 0; round < 150; round++)
    publish(Array.from({ length: 40 }, (_, number) => readArticle(number)));
}

setImmediate(main);
