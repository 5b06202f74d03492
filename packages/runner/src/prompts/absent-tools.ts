import { hasBrowser } from '@farero/providers';
import type { PlanRole } from '@farero/workflows';

interface Absent {
  names: string[];
  instead: (role: PlanRole) => string;
}

/** What Farero's desktop app has and this engine lacks, by the names that packages use. */
const ABSENT: Absent[] = [
  {
    names: ['search_chats', 'read_chat'],
    instead: () =>
      'There is no chat history. Use your task, the reports that you were given and `git log`, and say in your report that you had no history.',
  },
  {
    names: ['browser_open', 'browser_call', 'browser_devices'],
    instead: (role) =>
      hasBrowser(role)
        ? 'You have one browser, with no device or tab id: open a page with browser_navigate, and call the other browser tools that you have directly.'
        : 'You have no browser: leave such steps to a role that has one, or say in your report that they were not done.',
  },
  {
    names: ['additionalMakers'],
    instead: () => "A panel's makers are fixed for the run, and panel.makers in list_roles has them all.",
  },
];

/** Says what to do in place of each absent tool that `text` names. Empty if it names none. */
export function describeAbsentTools(text: string, role: PlanRole): string {
  return ABSENT.flatMap(({ names, instead }) => {
    const named = names.filter((name) => new RegExp(`\\b${name}\\b`).test(text));
    return named.length === 0 ? [] : `This engine has no ${named.join(' or ')}. ${instead(role)}`;
  }).join('\n');
}
