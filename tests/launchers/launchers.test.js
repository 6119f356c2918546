// `--record` through the commands that people type. Each program here spends 30% of its time in `hot`
// and 70% in `rest`. Those shares need an idle machine, so `.ci/launchers` runs this by itself.

import assert from "node:assert/strict";
import { execSync, spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";

const here = fileURLToPath(new URL(".", import.meta.url));
const flamesmith = join(here, "../../target/debug/flamesmith");
const folder = mkdtempSync(join(tmpdir(), "launchers-"));
// py-spy samples at random times. With 1,200 samples, 5 points are nearly 4 standard deviations.
process.env.TURNS = "60";
after(() => rmSync(folder, { recursive: true }));

const FILES = {
  "package.json": '{"name":"app","bin":{"app":"app.cjs"},"scripts":{"start":"node app.cjs"}}',
  "Cargo.toml": `[package]\nname = "app"\nedition = "2021"
    [[bin]]\nname = "app"\npath = "app.rs"\nbench = false
    [[bench]]\nname = "work"\npath = "app.rs"\nharness = false`,
  "go.mod": "module app\n",
  "pom.xml": `<project><modelVersion>4.0.0</modelVersion>
    <groupId>example</groupId><artifactId>app</artifactId><version>1</version></project>`,
  "build.gradle": `task work(type: JavaExec) { classpath = files("."); main = "App" }`,
  gradlew: '#!/bin/sh\nexec gradle "$@"',
  "start-java": "#!/bin/sh\njavac App.java && java App",
  "start-node": "#!/bin/sh\nexec npm start",
};
cpSync(here, folder, { recursive: true });
for (const [name, text] of Object.entries(FILES))
  writeFileSync(join(folder, name), `${text}\n`, { mode: 0o755 });
const run = (line) => execSync(line, { cwd: folder });
run("cc -O1 -g app.c -o app && javac App.java && cp -rL /usr/share/maven-repo maven");

const plugin = `org.codehaus.mojo:exec-maven-plugin:${run("ls maven/org/codehaus/mojo/exec-maven-plugin")}`;
const maven = `mvn -q -o -Dmaven.repo.local=maven ${plugin.split("\n")[0]}:exec`;

// What follows `--record`, and what it has to say.
const COMMANDS = [
  ["--wall -- ./app 60000 140000"],
  ["--wall -- cargo run -q --offline --target-dir=out", "the time of cargo"],
  ["--wall -- cargo bench -q --offline --target-dir=out", "the time of cargo"],
  [`-- ${process.env.FLAMESMITH_GO ?? "go"} test -vet=off app_test.go`, "the time of go"],
  ["--wall -- java App"],
  ["--wall -- ./start-java", "the time of javac"],
  [`--wall -- ${maven} -Dexec.executable=java -Dexec.args=App`, "the time of mvn"],
  ["--wall -- ./gradlew -q --offline -g gradle work", "the time of gradle"],
  ["--wall -- npm start", "the time of npm"],
  ["--wall -- npx --offline app", "the time of np"],
  ["--wall -- ./start-node", "the time of npm"],
  ["-- node app.cjs kill", "SIGTERM"],
  ["--wall -- python3 -um app fork"],
  ["--wall -- python3 app.py thread"],
  ["--wall -- pytest -q app.py"],
  ["--record=cprofile -- python3 -um app fork"],
];

for (const [index, [line, remark = ""]] of COMMANDS.entries()) {
  test(line, (context) => {
    const words = ["--record", "-o", `${index}.folded`, ...line.split(" ")];
    const { stderr } = spawnSync(flamesmith, words, { cwd: folder, encoding: "utf8" });
    assert.ok(stderr.includes(remark) && stderr.includes("recorded: "), stderr);
    const stacks = readFileSync(join(folder, `${index}.folded`), "utf8").split("\n");
    const [hot, rest] = ["hot", "rest"].map((name) =>
      stacks
        .filter((stack) => new RegExp(`\\b${name}[; ]`).test(stack))
        .reduce((sum, stack) => sum + Number(stack.split(" ").at(-1)), 0),
    );
    const percent = (100 * rest) / (hot + rest);
    context.diagnostic(`${percent.toFixed(1)}% in rest`);
    assert.ok(Math.abs(percent - 70) <= 5, `${percent}%: ${stderr}`);
    assert.ok(!stacks.some((stack) => /rustc;|org\.gradle|org\.apache\.maven|npm-cli/.test(stack)));
  });
}

test("the manual's job for CI passes an equal program, and fails a slower one", () => {
  const manual = readFileSync(join(here, "../../docs/recording.md"), "utf8");
  const [job] = manual.match(/(?<=```yaml\n)[^`]*/);
  const steps = job.replace(/>\n +|\n {6}/g, " ").matchAll(/run: (.*)/g);
  const [build, gate, summarize] = Array.from(steps, ([, step]) => step);
  const project = join(folder, "project");
  const env = {
    ...process.env,
    PATH: `${join(flamesmith, "..")}:${process.env.PATH}`,
    GITHUB_STEP_SUMMARY: join(folder, "summary"),
  };
  const step = (line) => spawnSync("sh", ["-ec", line], { cwd: project, env }).status;
  run("mkdir project && sed 's/atol(words.1.)/20000/; s/atol(words.2.)/1/' app.c > project/app.c");
  writeFileSync(join(project, "Makefile"), "CFLAGS = -O1 -g\napp: app.c\n");
  const commit = "git add . && git -c user.name=test -c user.email= commit -qm first";
  assert.equal(step(`git init -q && ${commit} && git update-ref refs/remotes/origin/main @`), 0);
  assert.deepEqual([build, gate].map(step), [0, 0]);
  assert.deepEqual(["sed -i s/20000/30000/ app.c && make", gate, summarize].map(step), [0, 3, 0]);
  assert.match(readFileSync(env.GITHUB_STEP_SUMMARY, "utf8"), /ver the limit/);
});
