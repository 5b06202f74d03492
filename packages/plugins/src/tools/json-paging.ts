import { PAGING } from '@farero/agents';
import { jsonBytes, MAX_RESULT_BYTES, pageWithin, roomBeside } from '@farero/base';
import { ToolRefusal, type ToolDefinition } from './definition.ts';

const NOTE =
  'The result is too long to give whole, so this is a part of its JSON. ' +
  'While there is a nextJsonOffset, repeat the call with it as json_offset.';

/** Pages a result that is too long as parts of its JSON. Each part runs the tool again, so it must only read. */
export function inParts<Context, Tool extends ToolDefinition<Context>>(
  tool: Tool & ToolDefinition<Context>,
): Tool {
  return {
    ...tool,
    input: tool.input.extend({ json_offset: PAGING.jsonOffset }),
    run: async (context: Context, { json_offset: from, ...input }: { json_offset?: number }) => {
      const result = await tool.run(context, input);
      if (!from && jsonBytes(result) <= MAX_RESULT_BYTES) return result;
      const json = JSON.stringify(result);
      if (from && from > json.length) throw new ToolRefusal(`json_offset must be from 0 to ${json.length}.`);
      const { text, nextOffset } = pageWithin(json, from ?? 0, MAX_RESULT_BYTES, roomBeside({ note: NOTE }));
      return { note: NOTE, json: text, nextJsonOffset: nextOffset };
    },
  };
}
