import type {
  CheckRound,
  DiffReader,
  FollowedEntry,
  FollowOptions,
  RunView,
  TaskView,
  TranscriptPage,
  WorkState,
} from '@farero/history';
import type { PackageReport, Packed } from '@farero/manifest';
import type { NewRole, RoleDetails, RoleFields, SavedRoles } from '@farero/planner';
import type { ConfigDetails, KeyStatus, SignedIndex, SignOptions } from '@farero/plugins';
import type { ModelOnOffer } from '@farero/roles';
import type { SavedSetting, SettingChange } from '@farero/store';
import type { Farero, Roles } from './farero.ts';
import type { Plugins } from './plugins.ts';
import type { Runs } from './runs.ts';

/** What the CLI and the console use: the published API, with runs on Temporal and methods that are not published. */
export interface FrontEnd extends Farero {
  homeFolder: string;
  cwd: string;
  plugins: Plugins & Authoring & PluginEditing;
  roles: Roles & RoleEditing;
  runs: Runs & RunLookups;
  operations: {
    /** Gives the ID if it is well formed, or a new one if there is none. */
    chooseId(given?: string): string;
    /** Takes the operation's lock for this process, unless an earlier use of the ID means that nothing is to be done. */
    begin(request: OperationRequest): Promise<Operation | EarlierOperation>;
    inspect(id: string): Promise<EarlierOperation>;
  };
  temporal: {
    /** Installs Temporal's SDK, and gives the folder that it is in. */
    setUp(onProgress: (text: string) => void): Promise<string>;
    /** Takes runs from the server until `signal` aborts. */
    work(options: { maxRuns: number; note: (text: string) => void; signal: AbortSignal }): Promise<void>;
  };
  /** Serves MCP on stdin and stdout to the user's own agent, until stdin ends or `signal` aborts. */
  serveChat(options: ChatOptions): Promise<void>;
  /** Turns an agent's Markdown into HTML that is safe to put in a page. */
  renderMarkdown(text: string): Promise<string>;
}

export interface ChatOptions {
  /** The roles that the chat may give tasks to. With none, it can start no run. */
  delegate?: string[];
  signal: AbortSignal;
  onWarning: (text: string) => void;
}

/** For an editor. A change is refused if it began from an older value, or would have no effect in this project. */
interface RoleEditing {
  /** The models of the user's providers. An agent is started only if its models are neither listed nor cached. */
  models(): Promise<ModelOnOffer[]>;
  details(role: string): Promise<RoleDetails>;
  add(name: string, role: NewRole): Promise<SavedRoles>;
  changeModels(role: string, change: SettingChange<string[]>): Promise<SavedSetting>;
  changeBinding(role: string, change: SettingChange<string>): Promise<SavedSetting>;
  changeDefinition(name: string, change: Required<SettingChange<RoleFields>>): Promise<SavedSetting>;
}

/** As `RoleEditing`, for configuration and keys. */
interface PluginEditing {
  configDetails(name: string): Promise<ConfigDetails>;
  changeConfig(name: string, key: string, change: SettingChange<string>): Promise<SavedSetting>;
  keyVersions(name: string): Promise<(KeyStatus & { version: string })[]>;
  changeKey(name: string, key: string, change: Omit<SettingChange<string>, 'project'>): Promise<SavedSetting>;
}

/** These never touch the home folder, so they work in any build job. */
interface Authoring {
  validate(source: string): Promise<PackageReport>;
  /** Writes a package as an archive. Refused if it holds a file that looks private. */
  pack(folder: string, out: string): Promise<Packed>;
  /** Writes the signed index of a folder of archives. */
  sign(folder: string, options: SignOptions): Promise<SignedIndex>;
}

/** The two `find` methods turn a run's name into its id. The others take that id, or what `show` gave. */
interface RunLookups {
  findToRead(run: string): Promise<string>;
  findToChange(run: string): Promise<string>;
  /** The tasks that have not ended. Much faster than `show` for a long run. */
  liveTasks(id: string): TaskView[];
  /** A text that changes whenever `show` would give something new. */
  version(id: string): string;
  lastEventAt(id: string): number | undefined;
  checkRound(run: RunView): CheckRound;
  workState(run: RunView): Promise<WorkState>;
  openDiff(run: RunView): Promise<DiffReader>;
  /** With no `page`, the last. */
  transcriptPage(id: string, task: string, wanted: { page?: number; size: number }): TranscriptPage;
  followTranscript(id: string, options: FollowOptions): AsyncIterable<FollowedEntry>;
  /** Updates the search index in small steps, so that a search does not block a server. */
  prepareSearch(): Promise<void>;
  /** The templates that have runs. */
  workflows(): string[];
  /** A text that changes whenever `stats` would give something new. */
  statsVersion(): string;
}

/**
 * What a repeat of an operation does if the first process died with no receipt.
 * `again`: the command is done again. `start`: the same, unless it had created its run. `never`: nothing.
 */
export type RepeatRule = 'again' | 'start' | 'never';

/** An operation is a command that changes state, with an ID that makes it happen only once. */
export interface OperationRequest {
  id: string;
  command: string;
  /** JSON that is the same for every repeat. Only a hash of it is stored. */
  arguments: unknown;
  repeat: RepeatRule;
}

/** An operation whose lock this process holds. */
export interface Operation {
  state: 'begun';
  /** Whether an earlier process began it and died. */
  again: boolean;
  /** The API to carry it out with. Its methods are safe to call again after such a death. */
  farero: FrontEnd;
  /** Stores the receipt for repeats, and releases the lock. `run` is the run that the receipt quotes. */
  finish(receipt: object, run?: RunView): void;
}

/** The state of an operation that another process began. `run` is the run that it created, as that is now. */
export type EarlierOperation<Run = RunView> =
  { state: 'finished'; receipt: object } | { state: 'running' | 'died'; command: string; run?: Run };
