import axe from 'axe-core';
import type { Sidebar } from './window';

/** Returns axe's accessibility violations in the webview, one line for each element. */
export async function listAxeViolations(sidebar: Sidebar): Promise<string[]> {
  const frame = (await (await sidebar.locator('body').elementHandle())!.ownerFrame())!;
  if (!(await frame.evaluate('"axe" in window'))) await frame.evaluate(axe.source);
  const { violations } = await frame.evaluate<axe.AxeResults>('axe.run({ resultTypes: ["violations"] })');
  return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
}
