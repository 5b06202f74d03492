import { readGuide } from '@farero/plugins';
import { z } from 'zod';
import { hasBrowser } from '../driving/browser.ts';
import { mayDelegate } from './delegation-tools.ts';
import { defineTool, maxChars, offset } from './tool.ts';

export const pluginGuide = defineTool({
  name: 'plugin_guide',
  description:
    "Read a package of this run: with plugin, its instructions, configuration and list of skills; with skill too, that skill's text.",
  input: {
    plugin: z.string().optional().describe('Leave it out to list the packages.'),
    skill: z.string().optional(),
    file: z.string().optional().describe("One of the files that the skill's first page lists."),
    offset,
    max_chars: maxChars(1000),
  },
  offeredTo: () => true,
  run: ({ host, bearer }, request) => {
    const caller = {
      delegation: mayDelegate(host.run.plan, bearer.role),
      browser: hasBrowser(host.run.plan, bearer.role),
    };
    return readGuide(host.kit.packages, request, caller);
  },
});
