// The tools that the engine offers to agents over MCP. The runner adds a handler to each.
import { SEVERITIES, VERDICTS } from '@farero/workflows';
import * as z from 'zod';

export const MAX_PAGE_CHARS = 40_000;
/** Below the shortest tool-call timeout among the agents, which is 60 s. */
export const MAX_TOOL_WAIT_MS = 50_000;

/** Begins a report that comes with findings. Each follows as a line of JSON, up to a blank line. */
export const FINDINGS_HEADING = 'Findings for you to settle:';

/** Arguments for reading a long result a page at a time. */
export const PAGING = {
  offset: z.int().min(0).optional().describe('The nextOffset of the page before.'),
  jsonOffset: z.int().min(0).optional().describe('Only for a result that gave a nextJsonOffset.'),
  maxChars: (min: number): z.ZodOptional<z.ZodInt> =>
    z.int().min(min).max(MAX_PAGE_CHARS).optional().describe('The size of the page.'),
};

const { offset, jsonOffset, maxChars } = PAGING;
const nonBlankText = z.string().regex(/\S/, 'must not be blank');
const ticket = z.string().describe('From plugin_prepare.');

export const ENGINE_TOOLS = withNames({
  list_roles: {
    description: 'List the roles that you may delegate to.',
    input: { json_offset: jsonOffset },
  },
  delegate_task: {
    description:
      'Give a task to a role. Returns its id at once. End your turn to wait: you are woken with the report.',
    input: {
      role: z.string().describe('A role from list_roles, by bare name or in full.'),
      prompt: nonBlankText.describe('The whole brief. The role sees nothing else of your conversation.'),
      maker: z.string().optional().describe('For a role with a panel, one of panel.makers.'),
      continue: z
        .string()
        .optional()
        .describe('A finished task of yours and of that role, whose conversation goes on.'),
    },
  },
  list_delegations: {
    description:
      'List your open tasks, and those that ended since your last call, with their reports. ' +
      'If "more" is true, call again for further ended tasks.',
    input: {
      wait: z.boolean().optional().describe('Return only when a task has ended, or after 50 seconds.'),
      all: z.boolean().optional().describe('List every task of yours, in pages.'),
      offset,
    },
  },
  read_report: {
    description: 'Read a page of a report that was too long to be given whole.',
    input: { task: z.string(), offset, max_chars: maxChars(2) },
  },
  cancel_task: {
    description: 'Cancel a task that you delegated, and the tasks below it.',
    input: { task: z.string() },
  },
  ask_user: {
    description:
      'Ask the person who started the run. Returns at once; end your turn, and the answer will wake you.',
    input: { question: nonBlankText.describe('The question, with all that is needed to answer it.') },
  },
  submit_result: {
    description:
      'Record the outcome of the run for programs to read. "failure" fails the run. The last call counts. Still end with your report.',
    input: {
      outcome: z.enum(['success', 'failure']),
      result: z.unknown().optional().describe('Any JSON value.'),
      alone: nonBlankText.optional().describe('Only if you gave no member a task: why none was needed.'),
    },
  },
  report_finding: {
    description:
      'Record one defect at its place. Returns its id. People and programs get it as it is, so make it complete.',
    input: {
      file: z.string().min(1).max(4096).describe('Its path from the top of the repository.'),
      line: z
        .int()
        .min(1)
        .describe('In the file as it is now. For a file that the change deletes, as it was.'),
      endLine: z.int().min(1).optional().describe('The last line, if there are several.'),
      severity: z.enum(SEVERITIES),
      title: nonBlankText.max(200).describe('What goes wrong, in one line.'),
      detail: nonBlankText.max(4000).describe('What brings it out, how you know, and the smallest fix.'),
      suggestion: z
        .string()
        .max(4000)
        .optional()
        .describe('Only code: the text to put in place of exactly those lines, with its indentation.'),
    },
  },
  settle_finding: {
    description:
      'Give your verdict on a finding. The last one counts. A finding with none stands, as unconfirmed.',
    input: {
      finding: z.string().describe('Its id, such as f2.'),
      verdict: z.enum(VERDICTS),
      of: z.string().optional().describe('Only for a duplicate: the finding that it repeats.'),
      reason: nonBlankText.max(1000).optional(),
    },
  },
  plugin_guide: {
    description:
      "Read a package: with plugin, its instructions, configuration, handle, commands and list of skills; with skill too, that skill's text.",
    input: {
      plugin: z.string().optional().describe('Leave it out to list the packages.'),
      skill: z.string().optional(),
      file: z.string().optional().describe("One of the files that the skill's first page lists."),
      offset,
      max_chars: maxChars(1000),
      json_offset: jsonOffset,
    },
  },
  plugin_prepare: {
    description:
      "Check a call of a package's command, and get a ticket for plugin_run. It runs nothing. The same call gives the same ticket.",
    input: {
      handle: z.string().describe("The package's handle, from plugin_guide."),
      command: z.string(),
      input: z
        .looseObject({})
        .optional()
        .describe('The inputs that plugin_guide lists, each in its own JSON type.'),
      intent: z.enum(['new']).optional().describe('Gives a new ticket, to run the same call once more.'),
    },
  },
  plugin_run: {
    description:
      "Run a ticket's command, at most once. Returns when it ends, or after 45 seconds with the status running: " +
      'then call again to wait on. A command is stopped when your task ends.',
    input: { ticket },
  },
  plugin_status: {
    description:
      "Get a ticket's status and output. It starts nothing, and waits up to 10 seconds for a running command. " +
      'Long output comes in pages: pass the nextOffset of plugin_run or of this tool.',
    input: { ticket, offset },
  },
});

export type EngineToolName = keyof typeof ENGINE_TOOLS;
export type EngineToolInput<Name extends EngineToolName> = z.input<
  z.ZodObject<(typeof ENGINE_TOOLS)[Name]['input']>
>;

/** Copies each tool's key into it as `name`. */
function withNames<Tools extends Record<string, { description: string; input: z.ZodRawShape }>>(
  tools: Tools,
): { [Name in keyof Tools]: Tools[Name] & { name: Name } } {
  const named = Object.entries(tools).map(([name, tool]) => [name, { name, ...tool }]);
  return Object.fromEntries(named) as { [Name in keyof Tools]: Tools[Name] & { name: Name } };
}
