import {
  AgentError,
  loginHintOf,
  replacedProgramError,
  type Conversation,
  type Provider,
  type TranscriptEntry,
} from '@farero/agents';
import { independenceFor, priceInPlan } from '@farero/planner';
import { RunningCommands } from '@farero/plugins';
import type { TaskServers } from '@farero/providers';
import { asFullDisk, hashText } from '@farero/store';
import { composeReport, roleOf, type Caller, type PlanRole, type Turn, type Usage } from '@farero/workflows';
import prettyMs from 'pretty-ms';
import { IdleWatchdog } from '../host/idle-watchdog.ts';
import { writeInstructions } from '../prompts/instructions.ts';
import { preparePrompt } from '../prompts/turn-prompt.ts';
import { OpenCalls } from '../tools/open-calls.ts';
import type { ToolServer } from '../tools/server.ts';
import { AttemptEnvironment } from './attempt-environment.ts';
import type { AttemptHost } from './attempt-host.ts';
import { AttemptLauncher } from './attempt-launcher.ts';
import { Permissions } from './permissions.ts';
import { ToolContact } from './tool-contact.ts';
import { UsageBatcher } from './usage-batcher.ts';

/** One task on one model: an agent process, from its start to its end. */
export class Attempt {
  readonly role: PlanRole;
  readonly conversation: string;
  readonly #host: AttemptHost;
  readonly #tools: ToolServer;
  readonly #caller: Caller;
  readonly #environment: AttemptEnvironment;
  readonly #launcher: AttemptLauncher;
  readonly #usage: UsageBatcher;
  readonly #watchdog: IdleWatchdog;
  readonly #abort = new AbortController();
  readonly #calls = new OpenCalls();
  readonly #contact = new ToolContact();
  readonly #commands = new RunningCommands((error) => this.#host.abandon(error));
  readonly #provider: Provider | undefined;
  /** True from the start of a later turn until the agent's first message in it. A crash then came between turns. */
  #isUnheard = false;
  /** Whether a tool call has completed in this turn. */
  #progressed = false;
  #agent: Conversation | undefined;
  #servers: TaskServers | undefined;
  #work: Promise<unknown>;

  /** The agent is not started before `after` resolves. */
  constructor(host: AttemptHost, tools: ToolServer, first: Turn, after: Promise<unknown>) {
    const { plan, state } = host.run;
    this.role = roleOf(plan, first.role);
    this.conversation = first.conversation;
    this.#host = host;
    this.#tools = tools;
    this.#caller = { task: first.task, attempt: first.attempt };
    this.#environment = new AttemptEnvironment(host, first);
    this.#launcher = new AttemptLauncher(host, first, this.#environment);
    this.#provider = host.resources.providers.get(first.model.provider);
    this.#work = after;
    this.#usage = new UsageBatcher(host, (usage) => this.#record(usage));
    const { idleTimeoutMs } = state.limits;
    this.#watchdog = new IdleWatchdog(host.clock, idleTimeoutMs, () => {
      this.#fail(
        new AgentError({ kind: 'idle', message: `The agent was silent for ${prettyMs(idleTimeoutMs)}.` }),
      );
    });
  }

  /** Resolves when the turn is over, however it ends. */
  runTurn(turn: Turn): Promise<void> {
    // The reports are read now, so that the prompt holds exactly those that the journal marks as seen.
    const prompt = preparePrompt(this.#host.run, this.#host.transcripts, turn);
    const done = this.#work.then(() => this.#runTurn(turn, prompt));
    return (this.#work = done.catch((error: unknown) => this.#fail(error)));
  }

  /** Resolves once its processes are gone. */
  async stop(): Promise<void> {
    this.#abort.abort();
    await Promise.all([this.#work, this.#commands.stop()]);
    await Promise.all([this.#agent?.close(), this.#servers?.stop()]);
    this.#usage.flush();
    await this.#environment.close();
  }

  async #runTurn(turn: Turn, prompt: (remembers: boolean) => string): Promise<void> {
    this.#abort.signal.throwIfAborted();
    await this.#environment.beginTurn(this.#abort.signal);
    this.#isUnheard = this.#agent !== undefined;
    this.#progressed = false;
    if (this.#agent === undefined) {
      this.#agent = await this.#watchdog.watch(() => this.#connect(turn));
      await this.#recordSession(this.#agent);
      if (this.#provider?.profile === undefined) await this.#contact.untilListed(this.#abort.signal);
    }
    const agent = this.#agent;
    const { message, unfinished } = await this.#watchdog.watch(() => agent.prompt(prompt(agent.resumed)));
    this.#calls.cancelAll();
    this.#warnIfWithoutTools(turn);
    this.#usage.hold();
    await this.#environment.endTurn();
    const usage = this.#usage.take();

    const { masker, run } = this.#host;
    const text = composeReport([turn.draft ? run.text(turn.draft.digest) : '', masker.mask(message)]);
    const report = text.trim() === '' ? undefined : hashText(text);
    this.#host.dispatch(
      { type: 'turnEnded', ...this.#caller, message: report?.ref, unfinished, usage },
      report && [report],
    );
  }

  async #connect({ model, session }: Turn): Promise<Conversation> {
    const { run } = this.#host;
    const { signal } = this.#abort;
    const servers = (this.#servers ??= await this.#watchdog.suspendDuring(() =>
      this.#launcher.startServers(signal, (text) => this.#transcribe({ type: 'warning', text })),
    ));
    const guidance = await this.#watchdog.suspendDuring(() => this.#environment.guidance());
    const instructions = [
      writeInstructions(
        run.plan,
        this.role,
        this.#environment.place,
        this.#host.resources.packages.map(({ pinned }) => pinned),
        guidance,
      ),
      servers?.instructions,
    ]
      .filter(Boolean)
      .join('\n\n');
    this.#transcribe({ type: 'instructions', text: instructions });
    const permissions = new Permissions(this.#host, this.#caller, this.role, signal);
    const launch = await this.#launcher.agentOptions();
    const agent = await this.#host.openConversation({
      model,
      independence: independenceFor(run.plan, this.role, model, this.#host.resources.providers),
      readOnly: this.role.readOnly,
      instructions,
      tools: this.#tools.register({
        role: this.role,
        watchdog: this.#watchdog,
        calls: this.#calls,
        contact: this.#contact,
        environment: this.#environment.forCommands,
        commands: this.#commands,
        servers,
        skills: guidance.skills,
        places: await this.#environment.places(),
        signal,
        ...this.#caller,
      }),
      relayed: servers?.tools,
      resume: session,
      resumedUsage: session === undefined ? undefined : run.sessionUsage(this.conversation, session),
      price: await priceInPlan(run.plan, model, this.#host.resources.prices),
      signal,
      onStarted: () => this.#tools.prepare(),
      onSessionOpened: () => this.#contact.onSessionOpened(),
      onActivity: () => {
        this.#isUnheard = false;
        this.#watchdog.reset();
      },
      idleTimeoutMs: run.state.limits.idleTimeoutMs,
      onEntry: (entry) => this.#transcribe(entry),
      onCall: (id, call) => this.#host.showCall(this.#caller, id, call),
      onSecret: (name, value) => this.#host.masker.add(name, value),
      onUsage: (usage) => this.#usage.add(usage),
      onPermission: (request, callId) =>
        this.#watchdog.suspendDuring(() => permissions.decide(request, callId, this.#environment.workspace)),
      ...launch,
    });
    this.#host.sandboxes.probeOverlays();
    return agent;
  }

  /** The session is stored before its first prompt, so that a resume finds all that the agent has done. */
  async #recordSession({ session, confirmedModel }: Conversation): Promise<void> {
    const { masker } = this.#host;
    await this.#host.request({
      type: 'connected',
      session,
      confirmedModel: masker.maskJson(confirmedModel),
      ...this.#caller,
    });
    this.#abort.signal.throwIfAborted();
  }

  /** An agent may connect only when it first needs a tool, so this waits until the root has been sent back in vain. */
  #warnIfWithoutTools({ notes, model }: Turn): void {
    if (this.#contact.hasConnected || this.#provider === undefined || this.#host.run.plan.simulate) return;
    if (!notes.some((note) => 'miss' in note && note.miss.check === undefined)) return;
    const text =
      `${this.role.selector} cannot delegate or submit a result: the agent of provider ${model.provider} has never ` +
      "connected to farero's tools. It may ignore the mcpServers of ACP's session/new, or have MCP switched off. " +
      'Start a run that gives this role a model of another provider, with --model ROLE=PROVIDER/MODEL.';
    this.#transcribe({ type: 'warning', text });
  }

  #transcribe(entry: TranscriptEntry): void {
    this.#progressed ||= entry.type === 'tool' && entry.status === 'completed';
    this.#host.transcribe(this.#caller, entry);
  }

  #record(usage: Usage): void {
    this.#host.dispatch({ type: 'record', event: { type: 'usage.recorded', ...this.#caller, usage } });
  }

  /** Reports a failed attempt to the run, which decides whether to retry it or fall back to another model. */
  #fail(error: unknown): void {
    if (this.#abort.signal.aborted) return;
    const { id, plan } = this.#host.run;
    const builtIn = plan.simulate ? 'simulate' : this.#provider ? undefined : 'offline';
    const replaced = builtIn && replacedProgramError(builtIn, id);
    if (replaced) {
      this.#host.abandon(replaced);
      return;
    }
    // A fault of the engine, or a full disk, is not the agent's failure.
    const isSetup = error instanceof AgentError && error.failure.kind === 'setup-failed';
    if (!(error instanceof AgentError) || (isSetup && asFullDisk(this.#host.engine.home, error))) {
      this.#host.abandon(error);
      return;
    }
    const { masker, log } = this.#host;
    const { failure, details } = error;
    const launch = this.#launcher.describe();
    log.warn(masker.maskJson({ ...this.#caller, failure, details, ...launch }), 'the agent failed');
    if (failure.kind === 'crashed' && this.#isUnheard) {
      this.#host.dispatch({ type: 'lost', ...this.#caller });
      return;
    }
    const hint = failure.kind === 'auth' ? this.#provider && loginHintOf(this.#provider) : undefined;
    const explanation = this.#launcher.explain(`${failure.message}\n${details ?? ''}`);
    const message = [failure.message, explanation, hint].filter(Boolean).join('\n');
    const masked = { ...failure, message: masker.mask(message) };
    const confirmedModel = masker.maskJson(error.confirmedModel);
    this.#host.dispatch({
      type: 'failed',
      ...this.#caller,
      failure: masked,
      confirmedModel,
      progressed: this.#progressed,
    });
  }
}
