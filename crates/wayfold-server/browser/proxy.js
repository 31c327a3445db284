// nginx, as the project's own configuration sets it up, in front of some replicas.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import path from "node:path";
import { scratch, until } from "./stage.js";

/** @import { TestContext } from "node:test" */

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/**
 * Returns its address. It ends with the test.
 * @param {TestContext} test
 * @param {[string, string]} replicas Their addresses.
 */
export async function proxy(test, replicas) {
  const [folder, port] = [scratch(), await freePort()];
  const ports = { 7878: new URL(replicas[0]).port, 7879: new URL(replicas[1]).port, 8080: port };
  const text = readFileSync(path.join(import.meta.dirname, "../nginx.conf"), "utf8");
  writeFileSync(path.join(folder, "nginx.conf"), text.replace(/:(7878|7879|8080)\b/g, (_, usual) => `:${ports[usual]}`));
  const program = existsSync("/usr/sbin/nginx") ? "/usr/sbin/nginx" : "nginx";
  const nginx = spawn(program, ["-p", folder, "-c", "nginx.conf", "-e", "error.log", "-g", "daemon off;"], { stdio: "inherit" });
  test.after(() => nginx.kill());
  const address = `http://127.0.0.1:${port}/`;
  await until("nginx answers", async () => {
    assert.equal(nginx.exitCode, null);
    return (await fetch(`${address}health`).catch(() => null))?.ok;
  });
  return address;
}
