#!/usr/bin/env node
// @ts-check
// npm's `memkit`: runs the program from this platform's package.
"use strict";

const { spawn } = require("node:child_process");

/** @returns {string} */
function findProgram() {
  const name = `@memkit/${process.platform}-${process.arch}`;
  try {
    return require.resolve(`${name}/bin/memkit${process.platform === "win32" ? ".exe" : ""}`);
  } catch {
    return fail(
      `${name} is not installed; install memkit again with its optional dependencies, or, if there is no such ` +
        "package, build it as its README says",
    );
  }
}

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`memkit: ${message}`);
  process.exit(1);
}

/** @type {NodeJS.Signals[]} */
const FORWARDED = ["SIGINT", "SIGTERM", "SIGHUP"];

const program = spawn(findProgram(), process.argv.slice(2), { stdio: "inherit" });
for (const signal of FORWARDED) {
  process.on(signal, () => program.kill(signal));
}
program.on("error", (error) => fail(error.message));
program.on("exit", (status, signal) => {
  if (signal) {
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
  process.exitCode = status ?? 1;
});
