import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { attempt, mapKeys, noop, sumBy } from 'es-toolkit';
import { expect, onTestFinished } from 'vitest';
import { createTempDirectory } from '../../test/support/temp';
import { defineBenchmark, measureMedians, runCount } from '../measure';
import { compareToBaseline } from '../report';
import { measureAcpTurn } from '../terminal/acp-client';
import { prepareBareAgent, prepareProduct, prepareReasonix, type Agent } from '../terminal/agents';
import { finalAnswer, startReadServer, workspaceFiles } from '../terminal/read-server';

/** The Node that started npm, not the project's own. */
const userNodePath = process.env.npm_node_execpath ?? process.execPath;

const readProcFile = (path: string): string => attempt(() => readFileSync(`/proc/${path}`, 'utf8'))[1] ?? '';

/** The sum of the peak resident memory of `pid` and its descendants. For Reasonix, half of it is npm's Node launcher. */
function readPeakMemoryMib(pid: number): number {
  const childPids = (attempt(() => readdirSync(`/proc/${pid}/task`))[1] ?? [])
    .flatMap((threadId) => readProcFile(`${pid}/task/${threadId}/children`).match(/\d+/g) ?? [])
    .map(Number);
  const kibibytes = Number(/^VmHWM:\s*(\d+)/m.exec(readProcFile(`${pid}/status`))?.[1] ?? 0);
  return kibibytes / 1024 + sumBy(childPids, readPeakMemoryMib);
}

defineBenchmark('a headless turn of ten file reads', async ({ skip }) => {
  if (process.platform !== 'linux') skip('Memory is read from /proc.');
  let onRequest = (_isLastRound: boolean): void => undefined;
  const server = await startReadServer((isLastRound) => onRequest(isLastRound));
  onTestFinished(server.close);
  const [cwd, home] = [await createTempDirectory(workspaceFiles), await createTempDirectory()];
  const options = { baseUrl: server.baseUrl, home, prompt: 'Read the ten files.' };
  const agents = {
    bare: prepareBareAgent(options),
    reasonix: await prepareReasonix(options),
    product: await prepareProduct(options),
  };

  const buildEnvironment = ({ env }: Agent) => ({ PATH: process.env.PATH, HOME: home, ...env });
  const measureTurn = async (agent: Agent) => {
    const startTime = performance.now();
    const run = promisify(execFile)(userNodePath, agent.args, { cwd, env: buildEnvironment(agent) });
    run.child.stdin?.end();
    let [firstRequestMs, memoryMib] = [0, 0];
    onRequest = (isLastRound) => {
      firstRequestMs ||= performance.now() - startTime;
      if (isLastRound) memoryMib = readPeakMemoryMib(run.child.pid!);
    };
    expect((await run).stdout).toContain(finalAnswer);
    return { turnMs: performance.now() - startTime, firstRequestMs, memoryMib };
  };
  const takeSample = async () => {
    const sample: Record<string, number> = {};
    for (const [name, agent] of Object.entries(agents))
      Object.assign(
        sample,
        mapKeys(await measureTurn(agent), (_, field) => `${name} ${field}`),
      );
    onRequest = noop;
    const acpOptions = { cwd, env: buildEnvironment(agents.product), prompt: options.prompt };
    const { turnMs, promptMs } = await measureAcpTurn(userNodePath, agents.product.acpArgs, acpOptions);
    return Object.assign(sample, { 'acp turnMs': turnMs, 'acp promptMs': promptMs });
  };

  // The first run of each agent fills its caches.
  await takeSample();
  const medians = await measureMedians(takeSample, 3 * runCount);
  const compareOverhead = (name: string, field: string, ratio: number) => ({
    name,
    unit: 'ms',
    value: medians[`product ${field}`]! - medians[`bare ${field}`]!,
    baseline: { name: 'Reasonix', value: medians[`reasonix ${field}`]! - medians[`bare ${field}`]! },
    goal: { ratio },
  });
  const compareSize = (name: string, value = 0, baseline = 0) => ({
    name,
    unit: 'MiB',
    value,
    baseline: { name: 'Reasonix', value: baseline },
    goal: { ratio: 1 },
  });
  const compareToHeadless = compareToBaseline('the headless turn', medians['product turnMs']!);
  return [
    compareOverhead(`Headless turn, beyond the bare agent's ${Math.round(medians['bare turnMs']!)} ms`, 'turnMs', 0.5),
    compareOverhead('Headless turn, to the first request, beyond the bare agent', 'firstRequestMs', 1),
    compareToHeadless('The turn through ACP, from spawn to exit', medians['acp turnMs']!, 1.5),
    compareToHeadless('The turn through ACP, in an open session', medians['acp promptMs']!, 1),
    compareSize('Headless turn, peak memory', medians['product memoryMib'], medians['reasonix memoryMib']),
    compareSize('Command, installed', agents.product.installedMib, agents.reasonix.installedMib),
  ];
});
