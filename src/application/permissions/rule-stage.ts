import { createErrorOutcome } from '../../domain/turn/error-outcome';
import { requireConfirmation, type ToolCallStage } from '../turns/tool-call-stage';
import type { PermissionRuleReader } from '../workspace/permission-rules';
import type { RuleMatchingDependencies } from './rule-matching';

export type RuleStageDependencies = RuleMatchingDependencies & Readonly<{ permissionRules: PermissionRuleReader }>;

/** Applies the workspace's `deny` and `ask` rules in every mode. A `deny` rule that only may apply asks the user. */
export const createRuleStage =
  (dependencies: RuleStageDependencies): ToolCallStage =>
  async (invocation, next) => {
    const rules = await dependencies.permissionRules.listRules();
    if (rules.length === 0) return next(invocation);
    const matches = await (await import('./rule-matching')).listRuleMatches(dependencies, invocation, rules);
    const denial = matches.find(({ rule, type }) => rule.action === 'deny' && type !== 'possible');
    const rule = (denial ?? matches[0])?.rule;
    if (!rule) return next(invocation);
    const params = { ...rule.location, rule: rule.text };
    if (denial)
      return createErrorOutcome({
        kind: denial.type === 'search' ? 'hooks.ruleDeniesSearch' : 'hooks.ruleDenies',
        params,
      });
    const kind = rule.action === 'ask' ? 'hooks.ruleAsks' : 'hooks.ruleMayDeny';
    return next(requireConfirmation(invocation, { kind, params }));
  };
