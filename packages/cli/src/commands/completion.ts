import type { CommandUnknownOpts } from '@commander-js/extra-typings';
import type { Outcome } from '../outcome.ts';
import { paragraph } from '../output/blocks.ts';
import { SCRIPTS, type Offer } from '../views/completion-scripts.ts';

export function completion(program: CommandUnknownOpts, shell: keyof typeof SCRIPTS): Promise<Outcome> {
  const script = SCRIPTS[shell](offersOf(program, program.name()));
  return Promise.resolve({ fields: { script }, stdout: [paragraph(script)] });
}

function offersOf(command: CommandUnknownOpts, place: string): Offer[] {
  const help = command.createHelp();
  const options = help.visibleOptions(command);
  const names = [
    ...help.visibleCommands(command).map((below) => below.name()),
    ...(command.registeredArguments[0]?.argChoices ?? []),
  ];
  return [
    { place, names, flags: options.map(nameOf) },
    ...options
      .filter(({ required }) => required)
      .map((option) => ({ place: `${place} ${nameOf(option)}`, names: option.argChoices ?? [], flags: [] })),
    ...command.commands.flatMap((below) => offersOf(below, `${place} ${below.name()}`)),
  ];
}

function nameOf({ long, short = '' }: { long?: string; short?: string }): string {
  return long ?? short;
}
