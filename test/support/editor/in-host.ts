// Replaces the `vitest` module inside the extension host, where vitest's `expect` works but its runner does not.
import type { Page } from 'playwright-core';
import type * as vitest from 'vitest';
import type { ExtensionContext } from 'vscode';

export type Outcome = { name: string; error?: string };
export type HostGlobals = { hostTest: { vitest: typeof vitest; context: ExtensionContext; pageServerUrl: string } };

const { hostTest } = globalThis as unknown as HostGlobals;
export const { expect, vi } = hostTest.vitest;
/** The context of the throwaway extension that the suite runs in. */
export const extensionContext = hostTest.context;

/** Acts as the user: calls a method of the window's Playwright `Page`, with JSON arguments and result. */
export async function callPage(method: keyof Page, ...args: unknown[]): Promise<any> {
  const response = await fetch(hostTest.pageServerUrl, { method: 'POST', body: JSON.stringify({ method, args }) });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

const cases: { name: string; run: () => unknown }[] = [];
const groups: string[] = [];
const cleanUps: (() => unknown)[] = [];

const addEachMethod = (register: (name: string, body: () => unknown) => void) =>
  Object.assign(register, {
    each: (rows: unknown[]) => (name: string, body: (...row: unknown[]) => unknown) =>
      rows.forEach((row, index) => register(`${name} [${index}]`, () => body(...[row].flat()))),
  });

export const describe = addEachMethod((name, body) => {
  groups.push(name);
  body();
  groups.pop();
});
export const it = addEachMethod((name, run) => cases.push({ name: [...groups, name].join(' > '), run }));
export const onTestFinished = (cleanUp: () => unknown) => void cleanUps.unshift(cleanUp);

export async function runCases(): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  for (const { name, run } of cases) {
    try {
      await run();
      outcomes.push({ name });
    } catch (error) {
      const { stack, actual } = error as Error & { actual?: unknown };
      outcomes.push({ name, error: `${stack}\nActual: ${JSON.stringify(actual)}` });
    }
    for (const cleanUp of cleanUps.splice(0)) await cleanUp();
  }
  return outcomes;
}
