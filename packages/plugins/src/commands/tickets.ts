import { FareroError, quote } from '@farero/base';
import {
  claimTicket,
  findTicket,
  finishTicket,
  issueTicket,
  type CommandResult,
  type Ticket,
} from '@farero/store';
import type { GuidePackage } from '../config/config.ts';
import { handleOf } from '../guide/guide.ts';
import { executeCommand } from './execute.ts';
import type { PackageToolContext } from './package-tool-context.ts';
import { prepareCommand, requireCommand } from './prepare.ts';

const MAX_RUNNING_COMMANDS = 8;

interface Request {
  handle: string;
  command: string;
  input?: Record<string, unknown>;
  intent?: 'new';
}

export async function prepareTicket(
  context: PackageToolContext,
  { handle, command, input = {}, intent }: Request,
): Promise<Ticket> {
  const pack = await openHandle(context, handle);
  const { name, digest } = pack.pinned;
  const prepared = prepareCommand(pack, command, input, context.caller);
  const request = { ...context.holder, package: name, revision: digest, command, ...prepared };
  return requireTicket(context, issueTicket(context.engine.database, request, intent === 'new'));
}

/** Starts the ticket's command, at most once. A refusal leaves the ticket unused. */
export async function startTicket(context: PackageToolContext, id: string): Promise<void> {
  const { engine, commands, masker } = context;
  const ticket = requireTicket(context, id);
  if (ticket.status !== 'prepared') return;
  const pack = await openHandle(context, handleOf({ name: ticket.package, digest: ticket.revision }));
  const command = requireCommand(pack, ticket.command, context.caller);
  const environment = await context.environment(command);
  if (commands.isStopped) return;
  if (commands.size >= MAX_RUNNING_COMMANDS) {
    throw new FareroError(
      'refused',
      'too-many-commands',
      `${MAX_RUNNING_COMMANDS} commands of yours are running.`,
      {
        hint: 'Wait for one with plugin_status, then call plugin_run again.',
      },
    );
  }

  const folder = claimTicket(engine.home, engine.database, ticket, pack.pinned.owner);
  if (folder === undefined) return;
  const launch = { pinned: pack.pinned, command, args: ticket.args, environment, folder };
  commands.start(id, async (signal) => {
    try {
      const result = await executeCommand(engine, launch, signal, masker).catch(notStarted);
      finishTicket(engine.database, id, result);
    } finally {
      await folder.close();
    }
  });
}

/** A task may use only its own tickets. A chat may use any from its folder, so that they survive a restart. */
export function requireTicket({ engine, holder }: PackageToolContext, id: string): Ticket {
  const ticket = findTicket(engine.home, engine.database, id);
  const by = holder.run === undefined ? 'folder' : 'caller';
  if (ticket !== undefined && ticket.run === holder.run && ticket[by] === holder[by]) return ticket;
  throw new FareroError('usage', 'unknown-ticket', `${quote(id)} is not a ticket of yours.`, {
    hint: 'Give one that plugin_prepare returned to you.',
  });
}

async function openHandle(context: PackageToolContext, handle: string): Promise<GuidePackage> {
  const [plugin = ''] = handle.split('@');
  const pack = await context.open(plugin);
  if (pack !== undefined && handleOf(pack.pinned) === handle) return pack;
  throw new FareroError(
    'usage',
    'unknown-handle',
    `${quote(handle)} is not the handle of a revision in use.`,
    {
      hint: pack
        ? `The handle of ${plugin} is ${handleOf(pack.pinned)}. Read its commands with plugin_guide, and prepare with that.`
        : 'Call plugin_guide to list the packages and their handles.',
    },
  );
}

function notStarted(error: unknown): CommandResult {
  if (!(error instanceof FareroError)) throw error;
  return {
    status: 'failed',
    exitCode: null,
    stdout: '',
    stderr: '',
    reason: `${error.message} ${error.hint}`,
  };
}
