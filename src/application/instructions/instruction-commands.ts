import { dirname } from 'node:path';
import { errAsync, okAsync } from 'neverthrow';
import { hasInlineCommands, substituteArguments } from '../../domain/instructions/command-template';
import { getInstructionMention, isNamed, type Instruction } from '../../domain/instructions/instruction';
import type { InstructionCatalog } from './instruction-catalog';
import type { CommandExpansion, SlashCommand } from './slash-command';

const inlineCommandNote =
  'The shell commands marked with ! above have not been run. Run them first with run_terminal_command, for their output.';

/** The directory that the paths of a skill's scripts and references are relative to, as the model writes it. */
export const getSkillDirectory = ({ file, displayPath, directory }: Instruction): string =>
  directory.scope === 'data' ? dirname(file) : displayPath.slice(0, displayPath.lastIndexOf('/'));

/** Fills in Claude Code's variable for the directory of `instruction`. */
export const substituteSkillDirectory = (instruction: Instruction, text: string): string =>
  text.replaceAll('${CLAUDE_SKILL_DIR}', () => getSkillDirectory(instruction));

/** Inline shell commands are left to the model, so that they pass the permission checks like any other command. */
export const expandInstruction = (instruction: Instruction, argumentText: string): CommandExpansion => {
  const { kind, body } = instruction;
  const paragraphs = [
    kind === 'skill' && `The files of this skill are in ${getSkillDirectory(instruction)}`,
    substituteArguments(substituteSkillDirectory(instruction, body), argumentText),
    hasInlineCommands(body) && inlineCommandNote,
  ];
  return {
    text: paragraphs.filter(Boolean).join('\n\n'),
    path: kind === 'command' ? undefined : getInstructionMention(instruction),
  };
};

type InstructionCommand = SlashCommand & Readonly<{ instruction: Instruction }>;

/** In order of precedence. A file that has a `problem` is listed last, so that invoking it reports the problem. */
export const listInstructionCommands = async ({
  instructionCatalog,
}: Readonly<{ instructionCatalog: InstructionCatalog }>): Promise<InstructionCommand[]> =>
  (await instructionCatalog.listInstructions())
    .filter((instruction) => isNamed(instruction) && instruction.isUserInvocable)
    .sort((left, right) => Number(left.problem !== undefined) - Number(right.problem !== undefined))
    .map((instruction) => ({
      instruction,
      name: instruction.name.replace(/\s+/g, '-'),
      description: instruction.description,
      argumentHint: instruction.argumentHint,
      origin: instruction.alias === undefined ? 'global' : 'workspace',
      expand: (argumentText) =>
        instruction.problem ? errAsync(instruction.problem) : okAsync(expandInstruction(instruction, argumentText)),
    }));
