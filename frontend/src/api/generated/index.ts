/**
 * Made by `make client` from the OpenAPI schema. Do not edit.
 */
import { request } from '../request';
export interface AcceptanceRequest {
  /**
     * From the link.
     * @minLength 1
     * @maxLength 100
     */
  token: string;
  /**
     * Ignored by a password link.
     * @minLength 1
     * @maxLength 150
     */
  username?: string;
  /**
     * @minLength 1
     * @maxLength 1024
     */
  password: string;
}

export interface AnswerRequest {
  /**
     * One of the approval's `choices`.
     * @minLength 1
     */
  choice: string;
  /** The form's values, by name. */
  fields?: unknown;
  /** @maxLength 10000 */
  comment?: string;
}

export type ApprovalStatus = 'pending' | 'answered' | 'timedOut' | 'withdrawn';
export interface GivenAnswer {
  /** One of the approval's `choices`. */
  choice: string;
  /** The form's values, by name. */
  fields?: unknown;
  /** @maxLength 10000 */
  comment?: string;
  answeredBy: string;
  answeredAt: string;
}

export interface Approval {
  id: string;
  status: ApprovalStatus;
  playbook: string;
  playbookName: string;
  run: string;
  instance: number;
  task: string;
  title: string;
  message: string;
  /** Left out of lists. */
  details?: unknown;
  choices: string[];
  /** As a playbook's `inputs`. */
  fields: unknown[];
  /** Empty for anyone with `role`. */
  approvers: string[];
  role: string;
  /**
     * The run's starter, if they may not answer.
     * @nullable
     */
  excluded: string | null;
  /** Whether the caller is one of those who may answer. */
  mayAnswer: boolean;
  createdAt: string;
  /** @nullable */
  deadline: string | null;
  answer: GivenAnswer | null;
}

export interface ApprovalPage {
  results: Approval[];
  /**
     * The address of the next page, or null.
     * @nullable
     */
  next: string | null;
}

export interface Arrival {
  mergeId: string;
  run: string;
  instance: number;
}

export type InstanceErrorKind = 'failed' | 'error';
export interface InstanceError {
  kind: InstanceErrorKind;
  message: string;
}

export interface Attempt {
  attempt: number;
  /** @nullable */
  startedAt?: string | null;
  /** @nullable */
  finishedAt?: string | null;
  error?: InstanceError | null;
}

export interface AuditEntry {
  id: number;
  at: string;
  /** A username. Blank if no one was signed in. */
  actor: string;
  /** browser, command line, or token and its name. */
  via: string;
  address: string;
  /** Such as playbook.publish. */
  action: string;
  targetKind: string;
  targetId: string;
  targetName: string;
  details: unknown;
}

export interface AuditEntryPage {
  results: AuditEntry[];
  /**
     * The address of the next page, or null.
     * @nullable
     */
  next: string | null;
}

export type BoardRowStatus = 'queued' | 'running' | 'waiting' | 'done' | 'failed' | 'merged' | 'discarded' | 'skipped' | 'cancelled';
export type BoardRowLanes = {[key: string]: 'running' | 'complete' | 'exception'};

export type LaneErrorKind = 'failed' | 'error';
export interface LaneError {
  kind: LaneErrorKind;
  message: string;
  task: string;
  /** @nullable */
  item?: string | null;
}

export interface BoardRow {
  /** The instance of the Split. */
  entry: number;
  /** The instance of the Join. */
  join: number;
  /** @nullable */
  item: string | null;
  /** @nullable */
  round: number | null;
  status: BoardRowStatus;
  lanes: BoardRowLanes;
  archived: boolean;
  errors: LaneError[];
}

export interface BoardRowPage {
  results: BoardRow[];
  /**
     * The address of the next page, or null.
     * @nullable
     */
  next: string | null;
}

export interface TaskFacts {
  ports: string[];
  /** For a join or a wait: the tasks whose work holds it open. */
  waitsFor: string[];
}

export type CheckedTasks = {[key: string]: TaskFacts};

export type ProblemSeverity = 'error' | 'warning';
/**
 * Keys to set on the task that would mend it.
 * @nullable
 */
export type ProblemPatch = {[key: string]: unknown} | null;

export interface Problem {
  severity: ProblemSeverity;
  code: string;
  message: string;
  /** @nullable */
  task: string | null;
  /**
     * A dotted path in the task, or else the document.
     * @nullable
     */
  field: string | null;
  /**
     * What to do about it.
     * @nullable
     */
  fix: string | null;
  /**
     * Keys to set on the task that would mend it.
     * @nullable
     */
  patch: ProblemPatch;
}

export interface Checked {
  /** The errors or, if there are none, the warnings. */
  problems: Problem[];
  tasks: CheckedTasks;
}

export interface ConfirmationRequest {
  /**
     * @minLength 1
     * @maxLength 1024
     */
  currentPassword: string;
}

export type ConnectionAuthKind = 'none' | 'bearer' | 'basic' | 'header' | 'query' | 'body' | 'oauth2' | 'url' | 'smtp';
/**
 * For oauth2: where the client's id and secret are sent.
 */
export type ConnectionAuthClientAuth = 'basic' | 'body';
export interface ConnectionAuth {
  kind: ConnectionAuthKind;
  /**
     * For header, query and body: the name under which the key is sent.
     * @maxLength 200
     */
  name?: string;
  /**
     * For header: text before the key, such as `Token `.
     * @maxLength 200
     */
  prefix?: string;
  /**
     * For basic and smtp.
     * @maxLength 2000
     */
  username?: string;
  /**
     * For oauth2.
     * @maxLength 2000
     */
  tokenUrl?: string;
  /**
     * For oauth2.
     * @maxLength 2000
     */
  clientId?: string;
  /** For oauth2: where the client's id and secret are sent. */
  clientAuth?: ConnectionAuthClientAuth;
  /**
     * For oauth2.
     * @maxLength 2000
     */
  scope?: string;
  /**
     * For oauth2.
     * @maxLength 2000
     */
  audience?: string;
  /**
     * For smtp: the From address.
     * @maxLength 2000
     */
  sender?: string;
  /** For smtp://: require STARTTLS. On by default. */
  startTls?: boolean;
}

export interface RateLimit {
  /**
     * @minimum 1
     * @maximum 1000000
     */
  requests: number;
  /**
     * @minimum 0.01
     * @maximum 2678400
     */
  seconds: number;
}

export interface Connection {
  readonly id: string;
  /**
     * Tasks choose a connection by this name.
     * @maxLength 200
     */
  name: string;
  /**
     * What it is for.
     * @maxLength 2000
     */
  description?: string;
  /**
     * Changing its scheme, host or port erases the secret. A secret URL sets it by itself.
     * @maxLength 2000
     */
  baseUrl?: string;
  auth?: ConnectionAuth;
  readonly hasSecret: boolean;
  /**
     * What an admin must enter before it can be used.
     * @nullable
     */
  readonly missingSecret: string | null;
  /**
     * A private authority to trust as well, as PEM.
     * @maxLength 200000
     */
  caCertificate?: string;
  /**
     * As PEM, followed by any intermediate certificates.
     * @maxLength 200000
     */
  clientCertificate?: string;
  rateLimit?: RateLimit | null;
  /**
     * The only playbooks that may use it, or null for all.
     * @maxItems 1000
     * @nullable
     */
  playbooks?: string[] | null;
  /**
     * What a test asks for, relative to `baseUrl`.
     * @maxLength 2000
     */
  testPath?: string;
  readonly updatedAt: string;
}

export type ConnectionAuthRequestKind = 'none' | 'bearer' | 'basic' | 'header' | 'query' | 'body' | 'oauth2' | 'url' | 'smtp';
/**
 * For oauth2: where the client's id and secret are sent.
 */
export type ConnectionAuthRequestClientAuth = 'basic' | 'body';
export interface ConnectionAuthRequest {
  kind: ConnectionAuthRequestKind;
  /**
     * The token, key, password, client secret or secret URL. Left out, the stored one is kept.
     * @maxLength 20000
     */
  secret?: string;
  /**
     * For header, query and body: the name under which the key is sent.
     * @maxLength 200
     */
  name?: string;
  /**
     * For header: text before the key, such as `Token `.
     * @maxLength 200
     */
  prefix?: string;
  /**
     * For basic and smtp.
     * @maxLength 2000
     */
  username?: string;
  /**
     * For oauth2.
     * @maxLength 2000
     */
  tokenUrl?: string;
  /**
     * For oauth2.
     * @maxLength 2000
     */
  clientId?: string;
  /** For oauth2: where the client's id and secret are sent. */
  clientAuth?: ConnectionAuthRequestClientAuth;
  /**
     * For oauth2.
     * @maxLength 2000
     */
  scope?: string;
  /**
     * For oauth2.
     * @maxLength 2000
     */
  audience?: string;
  /**
     * For smtp: the From address.
     * @maxLength 2000
     */
  sender?: string;
  /** For smtp://: require STARTTLS. On by default. */
  startTls?: boolean;
}

export interface ConnectionPage {
  results: Connection[];
  /**
     * The address of the next page, or null.
     * @nullable
     */
  next: string | null;
}

export interface RateLimitRequest {
  /**
     * @minimum 1
     * @maximum 1000000
     */
  requests: number;
  /**
     * @minimum 0.01
     * @maximum 2678400
     */
  seconds: number;
}

export interface ConnectionRequest {
  /**
     * Tasks choose a connection by this name.
     * @minLength 1
     * @maxLength 200
     */
  name: string;
  /**
     * What it is for.
     * @maxLength 2000
     */
  description?: string;
  /**
     * Changing its scheme, host or port erases the secret. A secret URL sets it by itself.
     * @maxLength 2000
     */
  baseUrl?: string;
  auth?: ConnectionAuthRequest;
  /**
     * A private authority to trust as well, as PEM.
     * @maxLength 200000
     */
  caCertificate?: string;
  /**
     * As PEM, followed by any intermediate certificates.
     * @maxLength 200000
     */
  clientCertificate?: string;
  /**
     * The client certificate's private key, as PEM with no password.
     * @maxLength 50000
     */
  clientKey?: string;
  rateLimit?: RateLimitRequest | null;
  /**
     * The only playbooks that may use it, or null for all.
     * @maxItems 1000
     * @nullable
     */
  playbooks?: string[] | null;
  /**
     * What a test asks for, relative to `baseUrl`.
     * @maxLength 2000
     */
  testPath?: string;
}

export interface ConnectionTest {
  ok: boolean;
  message: string;
  /**
     * The HTTP status, if there was a reply.
     * @nullable
     */
  status: number | null;
  milliseconds: number;
}

export type CorrelationStatus = 'open' | 'complete' | 'timedOut';
export interface Correlation {
  /** Names the record in addresses. */
  key: string;
  /** The task id. */
  id: string;
  domain: string;
  status: CorrelationStatus;
  requiredMergeIds: string[];
  waitingMergeIds: string[];
  timeout: string;
  isProcessed: boolean;
  onComplete: string;
}

export type CorrelationDetailStatus = 'open' | 'complete' | 'timedOut';
export type CorrelationDetailMergeElements = {[key: string]: unknown};

export interface CorrelationDetail {
  /** Names the record in addresses. */
  key: string;
  /** The task id. */
  id: string;
  domain: string;
  status: CorrelationDetailStatus;
  requiredMergeIds: string[];
  waitingMergeIds: string[];
  timeout: string;
  isProcessed: boolean;
  onComplete: string;
  /** The input of the first arrival's run. */
  event: unknown;
  mergeElements: CorrelationDetailMergeElements;
  /** In the order in which they came. */
  arrivals: Arrival[];
}

export interface CorrelationPage {
  results: Correlation[];
  /**
     * The address of the next page, or null.
     * @nullable
     */
  next: string | null;
}

export interface CurlCommandRequest {
  /**
     * @minLength 1
     * @maxLength 1000000
     */
  command: string;
}

/**
 * The settings of an `http` task.
 */
export type CurlSettingsConfig = {[key: string]: unknown};

export interface CurlSettings {
  /** The settings of an `http` task. */
  config: CurlSettingsConfig;
  /** What was left out, such as secrets. */
  notes: string[];
}

export type DocumentDocument = {[key: string]: unknown};

export interface Document {
  document: DocumentDocument;
}

export type DocumentRequestDocument = {[key: string]: unknown};

export interface DocumentRequest {
  document: DocumentRequestDocument;
}

export type DraftRequestDocument = {[key: string]: unknown};

export interface DraftRequest {
  document: DraftRequestDocument;
  /** The revision that was edited. A stale one is answered 409. */
  revision: number;
}

export interface Duration {
  playbook: string;
  playbookName: string;
  runs: number;
  medianMs: number;
  p95Ms: number;
  maxMs: number;
}

/**
 * Its `sampleInput` runs it.
 */
export type ExampleDocument = {[key: string]: unknown};

export interface Example {
  id: string;
  name: string;
  description: string;
  tags: string[];
  /** The connections that it needs. With none, it runs offline. */
  connections: string[];
  /** Its `sampleInput` runs it. */
  document: ExampleDocument;
}

export interface ExamplePage {
  results: Example[];
  /**
     * The address of the next page, or null.
     * @nullable
     */
  next: string | null;
}

export interface FailingTask {
  playbook: string;
  playbookName: string;
  task: string;
  /** Instances that failed, handled or not. */
  failures: number;
  instances: number;
  /** The latest run in which it failed. */
  lastRun: string;
}

export type InstanceStatus = 'queued' | 'running' | 'waiting' | 'done' | 'failed' | 'merged' | 'discarded' | 'skipped' | 'cancelled';
export interface Instance {
  id: number;
  task: string;
  instanceNo: number;
  status: InstanceStatus;
  /** @nullable */
  startedAt: string | null;
  /** @nullable */
  finishedAt: string | null;
  /**
     * The port that it left by.
     * @nullable
     */
  port: string | null;
  /**
     * Why it was skipped or discarded.
     * @nullable
     */
  reason: string | null;
  /**
     * Its item, such as "Each 17".
     * @nullable
     */
  item: string | null;
  error?: InstanceError | null;
  /** Empty unless it was tried more than once. */
  attempts: Attempt[];
  /** Its outcome came from a pin or an earlier run. */
  reused: boolean;
  returnData?: unknown;
  rawData?: unknown;
  /** @nullable */
  log?: string | null;
  /** The fields that `clip` cut. */
  clipped?: string[];
}

export interface Failure {
  instance: Instance | null;
}

export interface Filter {
  name: string;
  signature: string;
  summary: string;
  topic: string;
  /** Else it is a function or a test. */
  isFilter: boolean;
}

export interface FilterPage {
  results: Filter[];
  /**
     * The address of the next page, or null.
     * @nullable
     */
  next: string | null;
}

export interface ImportRequest {
  /** The contents of an exported file. */
  document: unknown;
}

/**
 * `/api/documents/schema/` describes a finished one.
 */
export type ImportedPlaybookDocument = {[key: string]: unknown};

export type LatestRunStatus = 'queued' | 'running' | 'waiting' | 'paused' | 'succeeded' | 'failed' | 'cancelled';
export interface LatestRun {
  id: string;
  status: LatestRunStatus;
  createdAt: string;
}

export interface ImportedPlaybook {
  id: string;
  name: string;
  description: string;
  readonly tags: readonly string[];
  /** Grows with each save of the draft. */
  revision: number;
  archived: boolean;
  /** @nullable */
  readonly publishedVersion: number | null;
  /** The draft differs from the published version. */
  hasChanges: boolean;
  createdAt: string;
  updatedAt: string;
  /** The kinds of trigger that it has. */
  readonly triggers: readonly string[];
  /** Newest first. */
  readonly latestRuns: readonly LatestRun[];
  /** `/api/documents/schema/` describes a finished one. */
  document: ImportedPlaybookDocument;
  /** Connections that its tasks name, and this server lacks. */
  missingConnections: string[];
}

export interface Input {
  input: unknown;
}

export interface InputPreview {
  input: unknown;
  clipped: boolean;
}

export interface InputTextRequest {
  /** JSON or CSV. */
  text: string;
  /** The name of its file, if any. */
  name?: string;
}

export type InstanceDetailStatus = 'queued' | 'running' | 'waiting' | 'done' | 'failed' | 'merged' | 'discarded' | 'skipped' | 'cancelled';
export type InstanceDetailPlaybookData = {[key: string]: unknown};

export interface PathStep {
  id: number;
  task: string;
  /**
     * The item of an Unwind.
     * @nullable
     */
  index: number | null;
}

export type LiveWorkStatus = 'queued' | 'running' | 'waiting' | 'retrying' | 'unsent';
export interface LiveInstance {
  id: number;
  /** @nullable */
  item: string | null;
  /** @nullable */
  dueAt: string | null;
}

export interface LiveWork {
  task: string;
  status: LiveWorkStatus;
  count: number;
  /** The first few. */
  instances: LiveInstance[];
}

export interface WaitingFor {
  summary: string;
  /** @nullable */
  arrived?: number | null;
  /** @nullable */
  expected?: number | null;
  live?: LiveWork[];
  /** The tasks or ids that have not come. */
  missing?: string[];
  /** @nullable */
  deadline?: string | null;
  /** The child run. */
  run?: string;
  approval?: string;
  /** The key of a Correlate's record. */
  correlation?: string;
  domain?: string;
  taskId?: string;
}

export interface InstanceDetail {
  id: number;
  task: string;
  instanceNo: number;
  status: InstanceDetailStatus;
  /** @nullable */
  startedAt: string | null;
  /** @nullable */
  finishedAt: string | null;
  /**
     * The port that it left by.
     * @nullable
     */
  port: string | null;
  /**
     * Why it was skipped or discarded.
     * @nullable
     */
  reason: string | null;
  /**
     * Its item, such as "Each 17".
     * @nullable
     */
  item: string | null;
  error?: InstanceError | null;
  /** Empty unless it was tried more than once. */
  attempts: Attempt[];
  /** Its outcome came from a pin or an earlier run. */
  reused: boolean;
  returnData?: unknown;
  rawData?: unknown;
  /** @nullable */
  log?: string | null;
  /** The fields that `clip` cut. */
  clipped?: string[];
  playbookData: InstanceDetailPlaybookData;
  path: PathStep[];
  /** The links of its path, by index. */
  links: number[];
  /** Its settings, as rendered. */
  settings: unknown;
  waitingFor?: WaitingFor | null;
}

export interface InstancePage {
  results: Instance[];
  /**
     * The address of the next page, or null.
     * @nullable
     */
  next: string | null;
}

export type InvitationRole = 'viewer' | 'operator' | 'editor' | 'admin';
export type InvitationKind = 'firstAdmin' | 'newUser' | 'password';
export interface Invitation {
  id: string;
  name: string;
  role: InvitationRole;
  kind: InvitationKind;
  expiresAt: string;
}

export interface InvitationLink {
  id: string;
  /** Shown only now. It works once. */
  url: string;
  expiresAt: string;
}

export interface InvitationPage {
  results: Invitation[];
  /**
     * The address of the next page, or null.
     * @nullable
     */
  next: string | null;
}

export interface InvitationTokenRequest {
  /**
     * From the link.
     * @minLength 1
     * @maxLength 100
     */
  token: string;
}

export type InviteRequestRole = 'viewer' | 'operator' | 'editor' | 'admin';
export interface InviteRequest {
  /**
     * Who it is for. It is offered as their username.
     * @minLength 1
     * @maxLength 150
     */
  name: string;
  role: InviteRequestRole;
}

export interface IssuedToken {
  id: string;
  name: string;
  /** Its first characters. */
  hint: string;
  user: string;
  /** @nullable */
  playbook: string | null;
  /** @nullable */
  playbookName: string | null;
  createdAt: string;
  /** @nullable */
  expiresAt: string | null;
  /**
     * To within ten minutes.
     * @nullable
     */
  lastUsedAt: string | null;
  /** Shown only now. */
  readonly token: string;
}

export interface LiveRuns {
  queued: number;
  running: number;
  waiting: number;
  paused: number;
}

export interface NewTokenRequest {
  /**
     * What it is for.
     * @minLength 1
     * @maxLength 100
     */
  name: string;
  /** @nullable */
  expiresAt?: string | null;
  /**
     * All it can then do is start this playbook.
     * @nullable
     */
  playbook?: string | null;
}

export type NewUserRequestRole = 'viewer' | 'operator' | 'editor' | 'admin';
export interface NewUserRequest {
  /**
     * @minLength 1
     * @maxLength 150
     */
  username: string;
  role: NewUserRequestRole;
  /**
     * @minLength 1
     * @maxLength 1024
     */
  password: string;
}

/**
 * The runs that started in it, by their status now.
 */
export type PeriodCounts = {[key: string]: number};

export interface Period {
  start: string;
  /** The runs that started in it, by their status now. */
  counts: PeriodCounts;
}

export interface SlowTask {
  playbook: string;
  playbookName: string;
  task: string;
  instances: number;
  meanMs: number;
  totalMs: number;
}

export type WaitingRunStatus = 'queued' | 'running' | 'waiting' | 'paused';
export interface WaitingTask {
  task: string;
  count: number;
  /** The first that waits. */
  instance: number;
  /** What that one waits for. */
  summary: string;
  /** @nullable */
  deadline: string | null;
}

export interface WaitingRun {
  playbook: string;
  playbookName: string;
  run: string;
  status: WaitingRunStatus;
  createdAt: string;
  tasks: WaitingTask[];
}

export interface Overview {
  since: string;
  periodSeconds: number;
  runsOverTime: Period[];
  /** How many of the latest runs the next three are drawn from. */
  sampledRuns: number;
  durations: Duration[];
  failingTasks: FailingTask[];
  slowTasks: SlowTask[];
  /** The oldest runs that are waiting, paused or queued. */
  waiting: WaitingRun[];
  /** All of them. `/api/runs/?status=` lists the rest. */
  waitingCount: number;
}

export interface PasswordChangeRequest {
  /**
     * @minLength 1
     * @maxLength 1024
     */
  currentPassword: string;
  /**
     * @minLength 1
     * @maxLength 1024
     */
  password: string;
}

export interface PatchedConnectionRequest {
  /**
     * Tasks choose a connection by this name.
     * @minLength 1
     * @maxLength 200
     */
  name?: string;
  /**
     * What it is for.
     * @maxLength 2000
     */
  description?: string;
  /**
     * Changing its scheme, host or port erases the secret. A secret URL sets it by itself.
     * @maxLength 2000
     */
  baseUrl?: string;
  auth?: ConnectionAuthRequest;
  /**
     * A private authority to trust as well, as PEM.
     * @maxLength 200000
     */
  caCertificate?: string;
  /**
     * As PEM, followed by any intermediate certificates.
     * @maxLength 200000
     */
  clientCertificate?: string;
  /**
     * The client certificate's private key, as PEM with no password.
     * @maxLength 50000
     */
  clientKey?: string;
  rateLimit?: RateLimitRequest | null;
  /**
     * The only playbooks that may use it, or null for all.
     * @maxItems 1000
     * @nullable
     */
  playbooks?: string[] | null;
  /**
     * What a test asks for, relative to `baseUrl`.
     * @maxLength 2000
     */
  testPath?: string;
}

/**
 * As it stands in a document.
 */
export type PatchedSavedTaskRequestTask = {[key: string]: unknown};

export interface PatchedSavedTaskRequest {
  /**
     * @minLength 1
     * @maxLength 200
     */
  name?: string;
  comments?: string;
  /** As it stands in a document. */
  task?: PatchedSavedTaskRequestTask;
}

export type PatchedTriggerRequestKind = 'webhook' | 'schedule' | 'failure';
export type PatchedTriggerRequestSignatureAlgorithm = 'sha256' | 'sha512' | 'sha1';
/**
 * What to run for times that passed with no server up.
 */
export type PatchedTriggerRequestMissed = 'once' | 'skip' | 'all';
/**
 * What to do while its previous run has not ended.
 */
export type PatchedTriggerRequestOverlap = 'skip' | 'allow';
/**
 * Besides `name` and `enabled`, a trigger has only the settings of its own kind.
 */
export interface PatchedTriggerRequest {
  /**
     * Five fields, such as `30 8 * * 1-5`.
     * @minLength 1
     * @maxLength 200
     * @nullable
     */
  cron?: string | null;
  /**
     * In which `cron` is read. UTC unless set.
     * @minLength 1
     */
  timeZone?: string;
  /**
     * Seconds, in place of `cron`.
     * @minimum 1
     * @maximum 1000000000
     * @nullable
     */
  every?: number | null;
  /** @nullable */
  startsAt?: string | null;
  /** @nullable */
  expiresAt?: string | null;
  kind?: PatchedTriggerRequestKind;
  /** @maxLength 200 */
  name?: string;
  enabled?: boolean;
  /**
     * Calls must carry the HMAC of their body under this key. Null removes it.
     * @minLength 1
     * @maxLength 1000
     * @nullable
     */
  secret?: string | null;
  /**
     * @minLength 1
     * @maxLength 100
     * @pattern ^[A-Za-z0-9-]+$
     */
  signatureHeader?: string;
  signatureAlgorithm?: PatchedTriggerRequestSignatureAlgorithm;
  /**
     * Seconds to hold the caller for a Respond task. With 0, it gets 202 at once.
     * @minimum 0
     * @maximum 300
     */
  wait?: number;
  /**
     * @minimum 1
     * @maximum 300000
     * @nullable
     */
  perMinute?: number | null;
  /** What to run for times that passed with no server up. */
  missed?: PatchedTriggerRequestMissed;
  /** What to do while its previous run has not ended. */
  overlap?: PatchedTriggerRequestOverlap;
  /** Each run's input. With null, it is `{scheduledFor}`. */
  input?: unknown;
  /**
     * Empty for all other playbooks.
     * @maxItems 500
     */
  watches?: string[];
}

export type PatchedUserChangeRequestRole = 'viewer' | 'operator' | 'editor' | 'admin';
export interface PatchedUserChangeRequest {
  role?: PatchedUserChangeRequestRole;
  /** False ends their sessions and tokens' use. */
  isActive?: boolean;
}

/**
 * `/api/documents/schema/` describes a finished one.
 */
export type PlaybookDocument = {[key: string]: unknown};

export interface Playbook {
  id: string;
  name: string;
  description: string;
  readonly tags: readonly string[];
  /** Grows with each save of the draft. */
  revision: number;
  archived: boolean;
  /** @nullable */
  readonly publishedVersion: number | null;
  /** The draft differs from the published version. */
  hasChanges: boolean;
  createdAt: string;
  updatedAt: string;
  /** The kinds of trigger that it has. */
  readonly triggers: readonly string[];
  /** Newest first. */
  readonly latestRuns: readonly LatestRun[];
  /** `/api/documents/schema/` describes a finished one. */
  document: PlaybookDocument;
}

export interface PlaybookSummary {
  id: string;
  name: string;
  description: string;
  readonly tags: readonly string[];
  /** Grows with each save of the draft. */
  revision: number;
  archived: boolean;
  /** @nullable */
  readonly publishedVersion: number | null;
  /** The draft differs from the published version. */
  hasChanges: boolean;
  createdAt: string;
  updatedAt: string;
  /** The kinds of trigger that it has. */
  readonly triggers: readonly string[];
  /** Newest first. */
  readonly latestRuns: readonly LatestRun[];
}

export interface PlaybookSummaryPage {
  results: PlaybookSummary[];
  /**
     * The address of the next page, or null.
     * @nullable
     */
  next: string | null;
}

/**
 * Playbook data, in place of an instance's.
 */
export type PreviewRequestData = {[key: string]: unknown};

export interface PreviewRequest {
  /** A setting: a template, or a list or object that holds some. */
  text: unknown;
  /**
     * The setting's `x-widget`.
     * @minLength 1
     */
  widget?: string;
  run?: string;
  /**
     * Whose playbook data to use.
     * @minimum 0
     */
  instance?: number;
  /** Playbook data, in place of an instance's. */
  data?: PreviewRequestData;
}

export interface Previewed {
  value?: unknown;
  clipped?: boolean;
  /** In place of `value`. */
  error?: string;
}

export interface Provider {
  name: string;
  /** Where a browser goes to sign in. It takes `?next=`. */
  url: string;
}

export interface PublishRequest {
  /** If the draft is at another, the answer is 409. */
  revision?: number;
  /** @maxLength 2000 */
  note?: string;
}

export interface Published {
  number: number;
  note: string;
  publishedBy: string;
  createdAt: string;
  warnings: Problem[];
  /** The names of the saved tests that this version fails. */
  failedTests: string[];
}

export interface Queues {
  callsRunning: number;
  /** For a worker, a rate limit or a paused run. */
  callsWaiting: number;
  /** That their runs have yet to take in. */
  outcomes: number;
  /** How long the oldest due work has waited. */
  overdueSeconds: number;
}

export interface RecoveryCodes {
  /** Shown only now. */
  recoveryCodes: string[];
}

export type RehearsalRequestDocument = {[key: string]: unknown};

/**
 * Entries of playbook data, for outside tasks to answer with.
 */
export type RehearsalRequestKnown = {[key: string]: unknown};

export interface RehearsalRequest {
  document: RehearsalRequestDocument;
  /** @minLength 1 */
  task: string;
  input?: unknown;
  /** Entries of playbook data, for outside tasks to answer with. */
  known?: RehearsalRequestKnown;
}

export type RehearsedPlaybookData = {[key: string]: unknown};

export interface Rehearsed {
  playbookData: RehearsedPlaybookData;
}

export type RenameRequestDocument = {[key: string]: unknown};

export interface RenameRequest {
  document: RenameRequestDocument;
  /** @minLength 1 */
  from: string;
  /** @minLength 1 */
  to: string;
}

export interface RerunManyRequest {
  /** @maxItems 1000 */
  runs: string[];
  /** The default is the old run's version. */
  version?: number | 'latest' | 'draft';
}

/**
 * Outside calls that will not be made again, by task.
 */
export type RerunPreviewReused = {[key: string]: number};

/**
 * Instances that will run again, by task.
 */
export type RerunPreviewAgain = {[key: string]: number};

export interface RerunPreview {
  /** @nullable */
  version: number | null;
  /** Outside calls that will not be made again, by task. */
  reused: RerunPreviewReused;
  /** Instances that will run again, by task. */
  again: RerunPreviewAgain;
  /** Tasks that may run once those have. */
  after: string[];
}

export type RerunRequestFrom = 'failed' | 'task';
export interface RerunRequest {
  from?: RerunRequestFrom;
  /**
     * With `from: task`: this task and all after it run again.
     * @minLength 1
     */
  task?: string;
  /** The default is the old run's version. */
  version?: number | 'latest' | 'draft';
}

export interface RerunResult {
  /** The old run. */
  run: string;
  /**
     * The new run.
     * @nullable
     */
  rerun: string | null;
  /**
     * Why there is none.
     * @nullable
     */
  error: string | null;
}

export interface RerunResultPage {
  results: RerunResult[];
  /**
     * The address of the next page, or null.
     * @nullable
     */
  next: string | null;
}

export interface RevisionRequest {
  /** If the draft is at another, the answer is 409. */
  revision?: number;
}

export type RunStatus = 'queued' | 'running' | 'waiting' | 'paused' | 'succeeded' | 'failed' | 'cancelled';
export type RunTrigger = 'api' | 'manual' | 'webhook' | 'schedule' | 'failure' | 'playbook' | 'draft' | 'rerun';
/**
 * Instances, by task and status.
 */
export type RunCounts = {[key: string]: {[key: string]: number}};

/**
 * With `wait`, once it has ended: what each task that has no link out produced.
 */
export type RunResults = {[key: string]: unknown[]};

export interface Run {
  id: string;
  playbook: string;
  playbookName: string;
  /**
     * Null for a draft run.
     * @nullable
     */
  version: number | null;
  status: RunStatus;
  trigger: RunTrigger;
  createdAt: string;
  /** @nullable */
  finishedAt: string | null;
  warnings: string[];
  /** Instances, by task and status. */
  counts: RunCounts;
  /** How many paths took each link. */
  links: number[];
  /** @nullable */
  error: string | null;
  /** @nullable */
  rerunOf: string | null;
  /**
     * The run that started this one.
     * @nullable
     */
  parent: string | null;
  /** @nullable */
  startedBy: string | null;
  /** With `wait`, once it has ended: what each task that has no link out produced. */
  results?: RunResults;
  /** Why `results` is left out. */
  resultsOmitted?: string;
}

export interface RunPage {
  results: Run[];
  /**
     * The address of the next page, or null.
     * @nullable
     */
  next: string | null;
}

export type SamplePlaybookData = {[key: string]: unknown};

export interface Sample {
  /**
     * Null if no run has data for the task.
     * @nullable
     */
  run: string | null;
  /** @nullable */
  instance: number | null;
  playbookData: SamplePlaybookData;
  clipped: boolean;
}

export interface SaveTestRequest {
  /** If the draft is at another, the answer is 409. */
  revision?: number;
  /** A run of this playbook that succeeded or failed. */
  run: string;
  /**
     * A test of the same name is replaced.
     * @minLength 1
     * @maxLength 200
     */
  name: string;
}

/**
 * As it stands in a document.
 */
export type SavedTaskTask = {[key: string]: unknown};

export interface SavedTask {
  readonly id: string;
  /** @maxLength 200 */
  name: string;
  comments?: string;
  /** As it stands in a document. */
  task: SavedTaskTask;
}

export interface SavedTaskPage {
  results: SavedTask[];
  /**
     * The address of the next page, or null.
     * @nullable
     */
  next: string | null;
}

/**
 * As it stands in a document.
 */
export type SavedTaskRequestTask = {[key: string]: unknown};

export interface SavedTaskRequest {
  /**
     * @minLength 1
     * @maxLength 200
     */
  name: string;
  comments?: string;
  /** As it stands in a document. */
  task: SavedTaskRequestTask;
}

export interface Worker {
  id: string;
  host: string;
  pid: number;
  startedAt: string;
  seenAt: string;
  alive: boolean;
  /** Running runs that it holds. */
  runs: number;
  /** Calls that it is making. */
  calls: number;
}

export interface ServerStatus {
  version: string;
  cluster: boolean;
  database: string;
  databaseBytes: number;
  /**
     * Null outside a cluster.
     * @nullable
     */
  redisAnswers: boolean | null;
  /** @nullable */
  keepRunsDays: number | null;
  /** @nullable */
  keepAuditDays: number | null;
  runs: LiveRuns;
  queues: Queues;
  workers: Worker[];
}

export type SessionUserRole = 'viewer' | 'operator' | 'editor' | 'admin';
export interface SessionUser {
  id: string;
  username: string;
  role: SessionUserRole;
}

export interface Session {
  user: SessionUser | null;
  /** There is no user yet. */
  needsSetup: boolean;
  /** The password was right: send it again with `code`. */
  needsCode: boolean;
  providers: Provider[];
}

export interface SignInRequest {
  /**
     * @minLength 1
     * @maxLength 150
     */
  username: string;
  /**
     * @minLength 1
     * @maxLength 1024
     */
  password: string;
  /**
     * A one-time code or a recovery code.
     * @maxLength 32
     */
  code?: string;
}

export interface Span {
  id: number;
  startedAt: string;
  /** @nullable */
  finishedAt: string | null;
}

/**
 * Playbook data to run the task on, in place of a run's.
 */
export type StartRunRequestData = {[key: string]: unknown};

export interface StartRunRequest {
  /** The run's `DataSource`. The default is `{}`. */
  input?: unknown;
  /** Run the draft, with its pins. For editors. */
  draft?: boolean;
  /**
     * Run only this task of the draft, on data from an earlier run.
     * @minLength 1
     */
  task?: string;
  /** That run. The default is the latest. */
  fromRun?: string;
  /**
     * An instance of that run.
     * @minimum 0
     */
  fromInstance?: number;
  /** Playbook data to run the task on, in place of a run's. */
  data?: StartRunRequestData;
}

export interface StartedRun {
  /** The run's id. */
  id: string;
}

export interface Tag {
  name: string;
  count: number;
}

export interface TagPage {
  results: Tag[];
  /**
     * The address of the next page, or null.
     * @nullable
     */
  next: string | null;
}

export type TaskTypeCategory = 'Flow' | 'Joins' | 'Data' | 'Actions';
/**
 * The JSON Schema of `config`. `x-widget` says what kind of setting a field is.
 */
export type TaskTypeSchema = {[key: string]: unknown};

export interface TaskType {
  name: string;
  title: string;
  summary: string;
  category: TaskTypeCategory;
  /** The name of a Tabler icon. */
  icon: string;
  keywords: string[];
  isJoin: boolean;
  /** It has an effect outside its run. */
  isOutside: boolean;
  /** Besides `error`. Some types have others, by their settings. */
  ports: string[];
  /** The JSON Schema of `config`. `x-widget` says what kind of setting a field is. */
  schema: TaskTypeSchema;
}

export interface TaskTypePage {
  results: TaskType[];
  /**
     * The address of the next page, or null.
     * @nullable
     */
  next: string | null;
}

export interface TestResult {
  name: string;
  passed: boolean;
  differences: string[];
}

export interface TestResultPage {
  results: TestResult[];
  /**
     * The address of the next page, or null.
     * @nullable
     */
  next: string | null;
}

export interface TimelineRow {
  task: string;
  startedAt: string;
  /** @nullable */
  finishedAt: string | null;
  count: number;
  /** The time of all its instances, added up. */
  busyMs: number;
  slowest: Span[];
}

export interface TimelineRowPage {
  results: TimelineRow[];
  /**
     * The address of the next page, or null.
     * @nullable
     */
  next: string | null;
}

export interface TimingPreview {
  summary: string;
  nextTimes: string[];
}

export interface TimingRequest {
  /**
     * Five fields, such as `30 8 * * 1-5`.
     * @minLength 1
     * @maxLength 200
     * @nullable
     */
  cron?: string | null;
  /**
     * In which `cron` is read. UTC unless set.
     * @minLength 1
     */
  timeZone?: string;
  /**
     * Seconds, in place of `cron`.
     * @minimum 1
     * @maximum 1000000000
     * @nullable
     */
  every?: number | null;
  /** @nullable */
  startsAt?: string | null;
  /** @nullable */
  expiresAt?: string | null;
}

export interface Token {
  id: string;
  name: string;
  /** Its first characters. */
  hint: string;
  user: string;
  /** @nullable */
  playbook: string | null;
  /** @nullable */
  playbookName: string | null;
  createdAt: string;
  /** @nullable */
  expiresAt: string | null;
  /**
     * To within ten minutes.
     * @nullable
     */
  lastUsedAt: string | null;
}

export interface TokenPage {
  results: Token[];
  /**
     * The address of the next page, or null.
     * @nullable
     */
  next: string | null;
}

export interface TotpOffer {
  secret: string;
  /** An image, as a data URL. */
  qrCode: string;
}

export interface TotpProofRequest {
  /**
     * @minLength 1
     * @maxLength 1024
     */
  currentPassword: string;
  /**
     * As it was offered.
     * @minLength 1
     * @pattern ^[A-Z2-7]{32}$
     */
  secret: string;
  /**
     * @minLength 1
     * @maxLength 32
     */
  code: string;
}

export type TriggerKind = 'webhook' | 'schedule' | 'failure';
export type TriggerSignatureAlgorithm = 'sha256' | 'sha512' | 'sha1';
/**
 * What to run for times that passed with no server up.
 */
export type TriggerMissed = 'once' | 'skip' | 'all';
/**
 * What to do while its previous run has not ended.
 */
export type TriggerOverlap = 'skip' | 'allow';
/**
 * Besides `name` and `enabled`, a trigger has only the settings of its own kind.
 */
export interface Trigger {
  /**
     * Five fields, such as `30 8 * * 1-5`.
     * @maxLength 200
     * @nullable
     */
  cron?: string | null;
  /** In which `cron` is read. UTC unless set. */
  timeZone?: string;
  /**
     * Seconds, in place of `cron`.
     * @minimum 1
     * @maximum 1000000000
     * @nullable
     */
  every?: number | null;
  /** @nullable */
  startsAt?: string | null;
  /** @nullable */
  expiresAt?: string | null;
  readonly id: string;
  kind: TriggerKind;
  readonly playbook: string;
  readonly playbookName: string;
  /** @maxLength 200 */
  name?: string;
  enabled?: boolean;
  /** When it fires, in words. */
  readonly summary: string;
  /**
     * Why it cannot start a run, or lately did not.
     * @nullable
     */
  readonly problem: string | null;
  /** @nullable */
  readonly lastRun: string | null;
  /** @nullable */
  readonly lastRunStatus: string | null;
  /** @nullable */
  readonly lastFiredAt: string | null;
  readonly nextTimes: readonly string[];
  /**
     * A webhook's address. Viewers do not see it.
     * @nullable
     */
  readonly url: string | null;
  /** Whether a webhook has a `secret`. */
  readonly signed: boolean;
  /**
     * @maxLength 100
     * @pattern ^[A-Za-z0-9-]+$
     */
  signatureHeader?: string;
  signatureAlgorithm?: TriggerSignatureAlgorithm;
  /**
     * Seconds to hold the caller for a Respond task. With 0, it gets 202 at once.
     * @minimum 0
     * @maximum 300
     */
  wait?: number;
  /**
     * @minimum 1
     * @maximum 300000
     * @nullable
     */
  perMinute?: number | null;
  /** What to run for times that passed with no server up. */
  missed?: TriggerMissed;
  /** What to do while its previous run has not ended. */
  overlap?: TriggerOverlap;
  /** Each run's input. With null, it is `{scheduledFor}`. */
  input?: unknown;
  /**
     * Empty for all other playbooks.
     * @maxItems 500
     */
  watches?: string[];
}

export interface TriggerPage {
  results: Trigger[];
  /**
     * The address of the next page, or null.
     * @nullable
     */
  next: string | null;
}

export type TriggerRequestKind = 'webhook' | 'schedule' | 'failure';
export type TriggerRequestSignatureAlgorithm = 'sha256' | 'sha512' | 'sha1';
/**
 * What to run for times that passed with no server up.
 */
export type TriggerRequestMissed = 'once' | 'skip' | 'all';
/**
 * What to do while its previous run has not ended.
 */
export type TriggerRequestOverlap = 'skip' | 'allow';
/**
 * Besides `name` and `enabled`, a trigger has only the settings of its own kind.
 */
export interface TriggerRequest {
  /**
     * Five fields, such as `30 8 * * 1-5`.
     * @minLength 1
     * @maxLength 200
     * @nullable
     */
  cron?: string | null;
  /**
     * In which `cron` is read. UTC unless set.
     * @minLength 1
     */
  timeZone?: string;
  /**
     * Seconds, in place of `cron`.
     * @minimum 1
     * @maximum 1000000000
     * @nullable
     */
  every?: number | null;
  /** @nullable */
  startsAt?: string | null;
  /** @nullable */
  expiresAt?: string | null;
  kind: TriggerRequestKind;
  /** @maxLength 200 */
  name?: string;
  enabled?: boolean;
  /**
     * Calls must carry the HMAC of their body under this key. Null removes it.
     * @minLength 1
     * @maxLength 1000
     * @nullable
     */
  secret?: string | null;
  /**
     * @minLength 1
     * @maxLength 100
     * @pattern ^[A-Za-z0-9-]+$
     */
  signatureHeader?: string;
  signatureAlgorithm?: TriggerRequestSignatureAlgorithm;
  /**
     * Seconds to hold the caller for a Respond task. With 0, it gets 202 at once.
     * @minimum 0
     * @maximum 300
     */
  wait?: number;
  /**
     * @minimum 1
     * @maximum 300000
     * @nullable
     */
  perMinute?: number | null;
  /** What to run for times that passed with no server up. */
  missed?: TriggerRequestMissed;
  /** What to do while its previous run has not ended. */
  overlap?: TriggerRequestOverlap;
  /** Each run's input. With null, it is `{scheduledFor}`. */
  input?: unknown;
  /**
     * Empty for all other playbooks.
     * @maxItems 500
     */
  watches?: string[];
}

/**
 * Null until access has been granted.
 * @nullable
 */
export type UserRole = 'viewer' | 'operator' | 'editor' | 'admin' | null;
export interface User {
  id: string;
  username: string;
  /** As the provider gave it. */
  email: string;
  /**
     * Null until access has been granted.
     * @nullable
     */
  role: UserRole;
  /** The role follows the provider's groups. */
  roleFromGroups: boolean;
  isActive: boolean;
  hasPassword: boolean;
  /** They sign in through OpenID Connect. */
  fromProvider: boolean;
  hasSecondFactor: boolean;
  createdAt: string;
  /** @nullable */
  lastLogin: string | null;
}

export interface UserPage {
  results: User[];
  /**
     * The address of the next page, or null.
     * @nullable
     */
  next: string | null;
}

/**
 * `/api/documents/schema/` describes a finished one.
 */
export type VersionDocument = {[key: string]: unknown};

export interface Version {
  number: number;
  note: string;
  publishedBy: string;
  createdAt: string;
  /** `/api/documents/schema/` describes a finished one. */
  document: VersionDocument;
}

export interface VersionSummary {
  number: number;
  note: string;
  publishedBy: string;
  createdAt: string;
}

export interface VersionSummaryPage {
  results: VersionSummary[];
  /**
     * The address of the next page, or null.
     * @nullable
     */
  next: string | null;
}

export type ApiErrorErrorsItem = {
  /**
     * A dotted path.
     * @nullable
     */
  field: string | null;
  message: string;
  /** @nullable */
  task?: string | null;
};

export interface ApiError {
  /** The whole error, in words. */
  detail: string;
  errors: ApiErrorErrorsItem[];
}

export type ListApprovalsParams = {
  /** Where to carry on, as given in `next`. */
  cursor?: string;
  /** The most results in one page. It is cut to the server's limit. */
  limit?: number;
  /** Only those that the caller may answer. */
  mine?: boolean;
  playbook?: string;
  run?: string;
  /** @minLength 1 */
  status?: ListApprovalsStatus;
};

export type ListApprovalsStatus = 'pending' | 'answered' | 'timedOut' | 'withdrawn';
export type ListAuditParams = {
  /**
   * playbook.publish, or playbook for all of them.
   * @minLength 1
   */
  action?: string;
  /**
   * A username.
   * @minLength 1
   */
  actor?: string;
  /** Where to carry on, as given in `next`. */
  cursor?: string;
  /** The most results in one page. It is cut to the server's limit. */
  limit?: number;
  since?: string;
  /**
   * An id, or part of a name.
   * @minLength 1
   */
  target?: string;
  until?: string;
};

export type ExportAuditParams = {
  /**
   * playbook.publish, or playbook for all of them.
   * @minLength 1
   */
  action?: string;
  /**
   * A username.
   * @minLength 1
   */
  actor?: string;
  /** @minLength 1 */
  format?: ExportAuditFormat;
  since?: string;
  /**
   * An id, or part of a name.
   * @minLength 1
   */
  target?: string;
  until?: string;
};

export type ExportAuditFormat = 'json' | 'csv';
export type ListConnectionsParams = {
  /** Where to carry on, as given in `next`. */
  cursor?: string;
  /** The most results in one page. It is cut to the server's limit. */
  limit?: number;
};

export type ListCorrelationsParams = {
  /** Where to carry on, as given in `next`. */
  cursor?: string;
  /** @minLength 1 */
  domain?: string;
  /** The most results in one page. It is cut to the server's limit. */
  limit?: number;
  /**
   * Part of a task id or a domain.
   * @minLength 1
   */
  q?: string;
  /** @minLength 1 */
  status?: ListCorrelationsStatus;
  /** @minLength 1 */
  taskId?: string;
};

export type ListCorrelationsStatus = 'open' | 'complete' | 'timedOut';
export type ReadInputFileParams = {
  /** The name of the file. */
  name?: string;
};

export type GetDocumentSchema200 = {[key: string]: unknown};

export type ListInvitationsParams = {
  /** Where to carry on, as given in `next`. */
  cursor?: string;
  /** The most results in one page. It is cut to the server's limit. */
  limit?: number;
};

export type GetOverviewParams = {
  playbook?: string;
  /** The default is a day ago. */
  since?: string;
};

export type ListPlaybooksParams = {
  /** List the archived ones instead. */
  archived?: boolean;
  /**
   * Where to carry on, as given in `next`.
   * @minLength 1
   */
  cursor?: string;
  /**
   * The most results in one page. It is cut to the server's limit.
   * @minimum 1
   */
  limit?: number;
  /** @minLength 1 */
  order?: ListPlaybooksOrder;
  /**
   * Words in the name, description or tags.
   * @minLength 1
   */
  q?: string;
  /** @minLength 1 */
  tag?: string;
};

export type ListPlaybooksOrder = 'created' | 'updated' | 'name';
export type ExportPlaybookParams = {
  /** Include pins and saved tests, which hold real data. */
  data?: boolean;
};

export type ExportPlaybook200 = {[key: string]: unknown};

export type StartRunParams = {
  /**
   * Answer as soon as the run ends, with its results, or after this many seconds.
   * @minimum 0
   */
  wait?: number;
};

export type GetSampleParams = {
  /**
   * About the most bytes to send.
   * @minimum 100
   */
  clip?: number;
  /**
   * With none, the sample is the run's input alone.
   * @minLength 1
   */
  task?: string;
};

export type ListPlaybookTriggersParams = {
  /** Where to carry on, as given in `next`. */
  cursor?: string;
  /** The most results in one page. It is cut to the server's limit. */
  limit?: number;
};

export type ListVersionsParams = {
  /**
   * Where to carry on, as given in `next`.
   * @minLength 1
   */
  cursor?: string;
  /**
   * The most results in one page. It is cut to the server's limit.
   * @minimum 1
   */
  limit?: number;
};

export type ListRunsParams = {
  /**
   * Where to carry on, as given in `next`.
   * @minLength 1
   */
  cursor?: string;
  /**
   * The most results in one page. It is cut to the server's limit.
   * @minimum 1
   */
  limit?: number;
  /** Started by this run. */
  parent?: string;
  playbook?: string;
  /**
   * Text in the run's input.
   * @minLength 1
   * @maxLength 1000
   */
  q?: string;
  rerunOf?: string;
  /** Started at or after this time. */
  since?: string;
  /** @minLength 1 */
  status?: ListRunsStatus;
  /** @minLength 1 */
  trigger?: ListRunsTrigger;
  /** Started before this time. */
  until?: string;
};

export type ListRunsStatus = 'queued' | 'running' | 'waiting' | 'paused' | 'succeeded' | 'failed' | 'cancelled';
export type ListRunsTrigger = 'api' | 'manual' | 'webhook' | 'schedule' | 'failure' | 'playbook' | 'draft' | 'rerun';
export type GetRunParams = {
  /**
   * Answer as soon as the run ends, with its results, or after this many seconds.
   * @minimum 0
   */
  wait?: number;
};

export type GetBoardParams = {
  /**
   * Where to carry on, as given in `next`.
   * @minimum 0
   * @maximum 9007199254740992
   */
  cursor?: number;
  /**
   * The most results in one page. It is cut to the server's limit.
   * @minimum 1
   */
  limit?: number;
  /**
   * The name of the block's Split.
   * @minLength 1
   */
  split: string;
};

export type GetRunDocument200 = {[key: string]: unknown};

export type ExportRunParams = {
  /** @minLength 1 */
  format?: ExportRunFormat;
  /**
   * Export only this task's results.
   * @minLength 1
   */
  task?: string;
};

export type ExportRunFormat = 'json' | 'csv';
export type PreviewRunInputParams = {
  /**
   * Cut each value to about this many bytes, and name it in `clipped`.
   * @minimum 100
   */
  clip?: number;
};

export type ListInstancesParams = {
  /**
   * Cut each value to about this many bytes, and name it in `clipped`.
   * @minimum 100
   */
  clip?: number;
  /**
   * Where to carry on, as given in `next`.
   * @minimum 0
   * @maximum 9007199254740992
   */
  cursor?: number;
  /** Include `returnData`, `rawData` and `log`. */
  data?: boolean;
  /**
   * The most results in one page. It is cut to the server's limit.
   * @minimum 1
   */
  limit?: number;
  /** @minLength 1 */
  status?: ListInstancesStatus;
  /** @minLength 1 */
  task?: string;
};

export type ListInstancesStatus = 'queued' | 'running' | 'waiting' | 'done' | 'failed' | 'merged' | 'discarded' | 'skipped' | 'cancelled';
export type GetInstanceParams = {
  /**
   * Cut each value to about this many bytes, and name it in `clipped`.
   * @minimum 100
   */
  clip?: number;
};

export type DownloadValueParams = {
  /** @minLength 1 */
  field: DownloadValueField;
};

export type DownloadValueField = 'returnData' | 'rawData' | 'playbookData' | 'settings' | 'log';
export type RerunRunParams = {
  /**
   * Answer as soon as the run ends, with its results, or after this many seconds.
   * @minimum 0
   */
  wait?: number;
};

export type ListSavedTasksParams = {
  /** Where to carry on, as given in `next`. */
  cursor?: string;
  /** The most results in one page. It is cut to the server's limit. */
  limit?: number;
};

export type ListTokensParams = {
  /** Where to carry on, as given in `next`. */
  cursor?: string;
  /** Every user's tokens. Admins only. */
  everyone?: boolean;
  /** The most results in one page. It is cut to the server's limit. */
  limit?: number;
};

export type ListTriggersParams = {
  /** Where to carry on, as given in `next`. */
  cursor?: string;
  /** @minLength 1 */
  kind?: ListTriggersKind;
  /** The most results in one page. It is cut to the server's limit. */
  limit?: number;
  playbook?: string;
};

export type ListTriggersKind = 'webhook' | 'schedule' | 'failure';
export type ListUsersParams = {
  /** Where to carry on, as given in `next`. */
  cursor?: string;
  /** The most results in one page. It is cut to the server's limit. */
  limit?: number;
};

const getHeaders = (...sources: (RequestInit['headers'] | Record<string, string | number | boolean | bigint | readonly string[] | undefined>)[]) => {
  const seen = new Set<string>();
  const layers: [string, string | readonly string[]][][] = [];
  for (const source of sources.reverse()) {
    if (!source) continue;
    const entries = source instanceof Headers
      ? source.entries()
      : Symbol.iterator in source
        ? Array.from(source as Iterable<Iterable<string>>, (entry) => Array.from(entry) as [string, string])
        : Object.entries<string | number | boolean | bigint | readonly string[] | undefined>(source);
    const layer: [string, string | readonly string[]][] = [];
    for (const [name, value] of entries) {
      if (value !== undefined && !seen.has(name.toLowerCase())) layer.push([name, typeof value === 'object' ? value : String(value)]);
    }
    for (const [name] of layer) seen.add(name.toLowerCase());
    layers.push(layer);
  }
  return Object.fromEntries(layers.reverse().flat()) as Extract<RequestInit['headers'], Record<string, unknown>>;
};

const jsonRequestOptions = <Method extends string>(method: Method, body: unknown, headers: globalThis.Parameters<typeof getHeaders>[number]) => ({
  method,
  headers: getHeaders({ 'Content-Type': 'application/json' }, headers),
  body: JSON.stringify(body),
});

export const getGetAccountUrl = () => {




  return `/api/account/`
}

/**
 * @summary Your account
 */
export const getAccount = async ( options?: Parameters<typeof request>[1]): Promise<User> => {

  return request<User>(getGetAccountUrl(),
  {
    ...options,
    method: 'GET'


  }
);}



export const getChangePasswordUrl = () => {




  return `/api/account/password/`
}

/**
 * Your other sessions end.
 * @summary Change your password
 */
export const changePassword = async (passwordChangeRequest: PasswordChangeRequest, options?: Parameters<typeof request>[1]): Promise<void> => {

  return request<void>(getChangePasswordUrl(),
  {
    ...options,
    ...jsonRequestOptions('POST', passwordChangeRequest, options?.headers)
  }
);}



export const getOfferTotpUrl = () => {




  return `/api/account/totp/`
}

/**
 * @summary A secret for an authenticator app
 */
export const offerTotp = async ( options?: Parameters<typeof request>[1]): Promise<TotpOffer> => {

  return request<TotpOffer>(getOfferTotpUrl(),
  {
    ...options,
    method: 'GET'


  }
);}



export const getTurnOnTotpUrl = () => {




  return `/api/account/totp/`
}

/**
 * @summary Turn on one-time codes
 */
export const turnOnTotp = async (totpProofRequest: TotpProofRequest, options?: Parameters<typeof request>[1]): Promise<RecoveryCodes> => {

  return request<RecoveryCodes>(getTurnOnTotpUrl(),
  {
    ...options,
    ...jsonRequestOptions('POST', totpProofRequest, options?.headers)
  }
);}



export const getTurnOffTotpUrl = () => {




  return `/api/account/totp/remove/`
}

/**
 * @summary Turn off one-time codes
 */
export const turnOffTotp = async (confirmationRequest: ConfirmationRequest, options?: Parameters<typeof request>[1]): Promise<void> => {

  return request<void>(getTurnOffTotpUrl(),
  {
    ...options,
    ...jsonRequestOptions('POST', confirmationRequest, options?.headers)
  }
);}



export const getListApprovalsUrl = (params?: ListApprovalsParams,) => {
  const normalizedParams = new URLSearchParams();

  Object.entries(params || {}).forEach(([key, value]) => {

    if (value !== undefined) {
      normalizedParams.append(key, value === null ? 'null' : String(value))
    }
  });

  const stringifiedParams = normalizedParams.toString();

  return stringifiedParams.length > 0 ? `/api/approvals/?${stringifiedParams}` : `/api/approvals/`
}

/**
 * What Approval tasks have asked.
 * @summary List approvals
 */
export const listApprovals = async (params?: ListApprovalsParams, options?: Parameters<typeof request>[1]): Promise<ApprovalPage> => {

  return request<ApprovalPage>(getListApprovalsUrl(params),
  {
    ...options,
    method: 'GET'


  }
);}



export const getGetApprovalUrl = (id: string,) => {




  return `/api/approvals/${id}/`
}

/**
 * What Approval tasks have asked.
 * @summary Read an approval
 */
export const getApproval = async (id: string, options?: Parameters<typeof request>[1]): Promise<Approval> => {

  return request<Approval>(getGetApprovalUrl(id),
  {
    ...options,
    method: 'GET'


  }
);}



export const getAnswerApprovalUrl = (id: string,) => {




  return `/api/approvals/${id}/answer/`
}

/**
 * Only the first answer counts. A later one gets 409, which says what became of the approval.
 * @summary Answer an approval
 */
export const answerApproval = async (id: string,
    answerRequest: AnswerRequest, options?: Parameters<typeof request>[1]): Promise<Approval> => {

  return request<Approval>(getAnswerApprovalUrl(id),
  {
    ...options,
    ...jsonRequestOptions('POST', answerRequest, options?.headers)
  }
);}



export const getListAuditUrl = (params?: ListAuditParams,) => {
  const normalizedParams = new URLSearchParams();

  Object.entries(params || {}).forEach(([key, value]) => {

    if (value !== undefined) {
      normalizedParams.append(key, value === null ? 'null' : String(value))
    }
  });

  const stringifiedParams = normalizedParams.toString();

  return stringifiedParams.length > 0 ? `/api/audit/?${stringifiedParams}` : `/api/audit/`
}

/**
 * @summary Who did what, newest first
 */
export const listAudit = async (params?: ListAuditParams, options?: Parameters<typeof request>[1]): Promise<AuditEntryPage> => {

  return request<AuditEntryPage>(getListAuditUrl(params),
  {
    ...options,
    method: 'GET'


  }
);}



export const getExportAuditUrl = (params?: ExportAuditParams,) => {
  const normalizedParams = new URLSearchParams();

  Object.entries(params || {}).forEach(([key, value]) => {

    if (value !== undefined) {
      normalizedParams.append(key, value === null ? 'null' : String(value))
    }
  });

  const stringifiedParams = normalizedParams.toString();

  return stringifiedParams.length > 0 ? `/api/audit/export/?${stringifiedParams}` : `/api/audit/export/`
}

/**
 * @summary Download the entries that match
 */
export const exportAudit = async (params?: ExportAuditParams, options?: Parameters<typeof request>[1]): Promise<AuditEntry[] | string> => {

  return request<AuditEntry[] | string>(getExportAuditUrl(params),
  {
    ...options,
    method: 'GET'


  }
);}



export const getListConnectionsUrl = (params?: ListConnectionsParams,) => {
  const normalizedParams = new URLSearchParams();

  Object.entries(params || {}).forEach(([key, value]) => {

    if (value !== undefined) {
      normalizedParams.append(key, value === null ? 'null' : String(value))
    }
  });

  const stringifiedParams = normalizedParams.toString();

  return stringifiedParams.length > 0 ? `/api/connections/?${stringifiedParams}` : `/api/connections/`
}

/**
 * A connection holds a service's address, secret and rate limit. No reply ever has the secret.
 * @summary List connections, by name
 */
export const listConnections = async (params?: ListConnectionsParams, options?: Parameters<typeof request>[1]): Promise<ConnectionPage> => {

  return request<ConnectionPage>(getListConnectionsUrl(params),
  {
    ...options,
    method: 'GET'


  }
);}



export const getCreateConnectionUrl = () => {




  return `/api/connections/`
}

/**
 * A connection holds a service's address, secret and rate limit. No reply ever has the secret.
 * @summary Add a connection
 */
export const createConnection = async (connectionRequest: ConnectionRequest, options?: Parameters<typeof request>[1]): Promise<Connection> => {

  return request<Connection>(getCreateConnectionUrl(),
  {
    ...options,
    ...jsonRequestOptions('POST', connectionRequest, options?.headers)
  }
);}



export const getGetConnectionUrl = (id: string,) => {




  return `/api/connections/${id}/`
}

/**
 * A connection holds a service's address, secret and rate limit. No reply ever has the secret.
 * @summary Get a connection
 */
export const getConnection = async (id: string, options?: Parameters<typeof request>[1]): Promise<Connection> => {

  return request<Connection>(getGetConnectionUrl(id),
  {
    ...options,
    method: 'GET'


  }
);}



export const getUpdateConnectionUrl = (id: string,) => {




  return `/api/connections/${id}/`
}

/**
 * A connection holds a service's address, secret and rate limit. No reply ever has the secret.
 * @summary Change a connection
 */
export const updateConnection = async (id: string,
    patchedConnectionRequest?: PatchedConnectionRequest, options?: Parameters<typeof request>[1]): Promise<Connection> => {

  return request<Connection>(getUpdateConnectionUrl(id),
  {
    ...options,
    ...jsonRequestOptions('PATCH', patchedConnectionRequest, options?.headers)
  }
);}



export const getDeleteConnectionUrl = (id: string,) => {




  return `/api/connections/${id}/`
}

/**
 * A connection holds a service's address, secret and rate limit. No reply ever has the secret.
 * @summary Delete a connection, and its secret
 */
export const deleteConnection = async (id: string, options?: Parameters<typeof request>[1]): Promise<void> => {

  return request<void>(getDeleteConnectionUrl(id),
  {
    ...options,
    method: 'DELETE'


  }
);}



export const getTestConnectionUrl = (id: string,) => {




  return `/api/connections/${id}/test/`
}

/**
 * Makes one real request, or signs in to the mail server and sends nothing.
 * @summary Try a connection
 */
export const testConnection = async (id: string, options?: Parameters<typeof request>[1]): Promise<ConnectionTest> => {

  return request<ConnectionTest>(getTestConnectionUrl(id),
  {
    ...options,
    method: 'POST'


  }
);}



export const getListCorrelationsUrl = (params?: ListCorrelationsParams,) => {
  const normalizedParams = new URLSearchParams();

  Object.entries(params || {}).forEach(([key, value]) => {

    if (value !== undefined) {
      normalizedParams.append(key, value === null ? 'null' : String(value))
    }
  });

  const stringifiedParams = normalizedParams.toString();

  return stringifiedParams.length > 0 ? `/api/correlations/?${stringifiedParams}` : `/api/correlations/`
}

/**
 * One record for each domain and task id that a Correlate task has seen.
 * @summary List records
 */
export const listCorrelations = async (params?: ListCorrelationsParams, options?: Parameters<typeof request>[1]): Promise<CorrelationPage> => {

  return request<CorrelationPage>(getListCorrelationsUrl(params),
  {
    ...options,
    method: 'GET'


  }
);}



export const getGetCorrelationUrl = (key: string,) => {




  return `/api/correlations/${key}/`
}

/**
 * One record for each domain and task id that a Correlate task has seen.
 * @summary Read a record
 */
export const getCorrelation = async (key: string, options?: Parameters<typeof request>[1]): Promise<CorrelationDetail> => {

  return request<CorrelationDetail>(getGetCorrelationUrl(key),
  {
    ...options,
    method: 'GET'


  }
);}



export const getDeleteCorrelationUrl = (key: string,) => {




  return `/api/correlations/${key}/`
}

/**
 * Frees its task id. If arrivals wait on it, the latest leaves by `incomplete`.
 * @summary Delete a record
 */
export const deleteCorrelation = async (key: string, options?: Parameters<typeof request>[1]): Promise<void> => {

  return request<void>(getDeleteCorrelationUrl(key),
  {
    ...options,
    method: 'DELETE'


  }
);}



export const getCheckDocumentUrl = () => {




  return `/api/documents/check/`
}

/**
 * List a document's problems, and each task's ports and what it waits for.
 * @summary List a document's problems, and each task's ports and what it waits for
 */
export const checkDocument = async (documentRequest: DocumentRequest, options?: Parameters<typeof request>[1]): Promise<Checked> => {

  return request<Checked>(getCheckDocumentUrl(),
  {
    ...options,
    ...jsonRequestOptions('POST', documentRequest, options?.headers)
  }
);}



export const getReadCurlUrl = () => {




  return `/api/documents/curl/`
}

/**
 * Turn a curl command into an HTTP task's settings.
 * @summary Turn a curl command into an HTTP task's settings
 */
export const readCurl = async (curlCommandRequest: CurlCommandRequest, options?: Parameters<typeof request>[1]): Promise<CurlSettings> => {

  return request<CurlSettings>(getReadCurlUrl(),
  {
    ...options,
    ...jsonRequestOptions('POST', curlCommandRequest, options?.headers)
  }
);}



export const getListFiltersUrl = () => {




  return `/api/documents/filters/`
}

/**
 * List the filters that expressions may use.
 * @summary List the filters that expressions may use
 */
export const listFilters = async ( options?: Parameters<typeof request>[1]): Promise<FilterPage> => {

  return request<FilterPage>(getListFiltersUrl(),
  {
    ...options,
    method: 'GET'


  }
);}



export const getReadInputUrl = () => {




  return `/api/documents/input/`
}

/**
 * Read JSON or CSV text as a run's input.
 * @summary Read JSON or CSV text as a run's input
 */
export const readInput = async (inputTextRequest: InputTextRequest, options?: Parameters<typeof request>[1]): Promise<Input> => {

  return request<Input>(getReadInputUrl(),
  {
    ...options,
    ...jsonRequestOptions('POST', inputTextRequest, options?.headers)
  }
);}



export const getReadInputFileUrl = (params?: ReadInputFileParams,) => {
  const normalizedParams = new URLSearchParams();

  Object.entries(params || {}).forEach(([key, value]) => {

    if (value !== undefined) {
      normalizedParams.append(key, value === null ? 'null' : String(value))
    }
  });

  const stringifiedParams = normalizedParams.toString();

  return stringifiedParams.length > 0 ? `/api/documents/input/file/?${stringifiedParams}` : `/api/documents/input/file/`
}

/**
 * Read a JSON or CSV file as a run's input.
 * @summary Read a JSON or CSV file as a run's input
 */
export const readInputFile = async (readInputFileBody?: Blob,
    params?: ReadInputFileParams, options?: Parameters<typeof request>[1]): Promise<Input> => {

  return request<Input>(getReadInputFileUrl(params),
  {
    ...options,
    method: 'POST',
    headers: getHeaders({ 'Content-Type': 'application/octet-stream' }, options?.headers),
    body: readInputFileBody
  }
);}



export const getPreviewSettingUrl = () => {




  return `/api/documents/preview/`
}

/**
 * Render a setting on playbook data.
 * @summary Render a setting on playbook data
 */
export const previewSetting = async (previewRequest: PreviewRequest, options?: Parameters<typeof request>[1]): Promise<Previewed> => {

  return request<Previewed>(getPreviewSettingUrl(),
  {
    ...options,
    ...jsonRequestOptions('POST', previewRequest, options?.headers)
  }
);}



export const getRehearseDocumentUrl = () => {




  return `/api/documents/rehearse/`
}

/**
 * Work out the playbook data that a task of a draft would get. Nothing is called or stored.
 * @summary Work out the playbook data that a task of a draft would get
 */
export const rehearseDocument = async (rehearsalRequest: RehearsalRequest, options?: Parameters<typeof request>[1]): Promise<Rehearsed> => {

  return request<Rehearsed>(getRehearseDocumentUrl(),
  {
    ...options,
    ...jsonRequestOptions('POST', rehearsalRequest, options?.headers)
  }
);}



export const getRenameTaskUrl = () => {




  return `/api/documents/rename/`
}

/**
 * Rename a task, and rewrite every use of it.
 * @summary Rename a task, and rewrite every use of it
 */
export const renameTask = async (renameRequest: RenameRequest, options?: Parameters<typeof request>[1]): Promise<Document> => {

  return request<Document>(getRenameTaskUrl(),
  {
    ...options,
    ...jsonRequestOptions('POST', renameRequest, options?.headers)
  }
);}



export const getGetDocumentSchemaUrl = () => {




  return `/api/documents/schema/`
}

/**
 * Get the JSON Schema of a playbook file.
 * @summary Get the JSON Schema of a playbook file
 */
export const getDocumentSchema = async ( options?: Parameters<typeof request>[1]): Promise<GetDocumentSchema200> => {

  return request<GetDocumentSchema200>(getGetDocumentSchemaUrl(),
  {
    ...options,
    method: 'GET'


  }
);}



export const getListExamplesUrl = () => {




  return `/api/examples/`
}

/**
 * List the examples. To use one, import its document.
 * @summary List the examples
 */
export const listExamples = async ( options?: Parameters<typeof request>[1]): Promise<ExamplePage> => {

  return request<ExamplePage>(getListExamplesUrl(),
  {
    ...options,
    method: 'GET'


  }
);}



export const getListInvitationsUrl = (params?: ListInvitationsParams,) => {
  const normalizedParams = new URLSearchParams();

  Object.entries(params || {}).forEach(([key, value]) => {

    if (value !== undefined) {
      normalizedParams.append(key, value === null ? 'null' : String(value))
    }
  });

  const stringifiedParams = normalizedParams.toString();

  return stringifiedParams.length > 0 ? `/api/invitations/?${stringifiedParams}` : `/api/invitations/`
}

/**
 * Links that have been neither used nor withdrawn.
 * @summary List open links
 */
export const listInvitations = async (params?: ListInvitationsParams, options?: Parameters<typeof request>[1]): Promise<InvitationPage> => {

  return request<InvitationPage>(getListInvitationsUrl(params),
  {
    ...options,
    method: 'GET'


  }
);}



export const getCreateInvitationUrl = () => {




  return `/api/invitations/`
}

/**
 * Links that have been neither used nor withdrawn.
 * @summary Invite someone
 */
export const createInvitation = async (inviteRequest: InviteRequest, options?: Parameters<typeof request>[1]): Promise<InvitationLink> => {

  return request<InvitationLink>(getCreateInvitationUrl(),
  {
    ...options,
    ...jsonRequestOptions('POST', inviteRequest, options?.headers)
  }
);}



export const getWithdrawInvitationUrl = (id: string,) => {




  return `/api/invitations/${id}/`
}

/**
 * Links that have been neither used nor withdrawn.
 * @summary Withdraw a link
 */
export const withdrawInvitation = async (id: string, options?: Parameters<typeof request>[1]): Promise<void> => {

  return request<void>(getWithdrawInvitationUrl(id),
  {
    ...options,
    method: 'DELETE'


  }
);}



export const getAcceptInvitationUrl = () => {




  return `/api/invitations/accept/`
}

/**
 * A new user is signed in. Someone who sets a password must then sign in.
 * @summary Use a link
 */
export const acceptInvitation = async (acceptanceRequest: AcceptanceRequest, options?: Parameters<typeof request>[1]): Promise<Session> => {

  return request<Session>(getAcceptInvitationUrl(),
  {
    ...options,
    ...jsonRequestOptions('POST', acceptanceRequest, options?.headers)
  }
);}



export const getInspectInvitationUrl = () => {




  return `/api/invitations/inspect/`
}

/**
 * Links that have been neither used nor withdrawn.
 * @summary What a link is for
 */
export const inspectInvitation = async (invitationTokenRequest: InvitationTokenRequest, options?: Parameters<typeof request>[1]): Promise<Invitation> => {

  return request<Invitation>(getInspectInvitationUrl(),
  {
    ...options,
    ...jsonRequestOptions('POST', invitationTokenRequest, options?.headers)
  }
);}



export const getGetOverviewUrl = (params?: GetOverviewParams,) => {
  const normalizedParams = new URLSearchParams();

  Object.entries(params || {}).forEach(([key, value]) => {

    if (value !== undefined) {
      normalizedParams.append(key, value === null ? 'null' : String(value))
    }
  });

  const stringifiedParams = normalizedParams.toString();

  return stringifiedParams.length > 0 ? `/api/overview/?${stringifiedParams}` : `/api/overview/`
}

/**
 * Get runs over time, durations, the tasks that fail most and take longest, and what is waiting.
 * @summary Get runs over time, durations, the tasks that fail most and take longest, and what is waiting
 */
export const getOverview = async (params?: GetOverviewParams, options?: Parameters<typeof request>[1]): Promise<Overview> => {

  return request<Overview>(getGetOverviewUrl(params),
  {
    ...options,
    method: 'GET'


  }
);}



export const getListPlaybooksUrl = (params?: ListPlaybooksParams,) => {
  const normalizedParams = new URLSearchParams();

  Object.entries(params || {}).forEach(([key, value]) => {

    if (value !== undefined) {
      normalizedParams.append(key, value === null ? 'null' : String(value))
    }
  });

  const stringifiedParams = normalizedParams.toString();

  return stringifiedParams.length > 0 ? `/api/playbooks/?${stringifiedParams}` : `/api/playbooks/`
}

/**
 * List playbooks, without their documents.
 * @summary List playbooks, without their documents
 */
export const listPlaybooks = async (params?: ListPlaybooksParams, options?: Parameters<typeof request>[1]): Promise<PlaybookSummaryPage> => {

  return request<PlaybookSummaryPage>(getListPlaybooksUrl(params),
  {
    ...options,
    method: 'GET'


  }
);}



export const getCreatePlaybookUrl = () => {




  return `/api/playbooks/`
}

/**
 * Create a playbook from a draft, finished or not.
 * @summary Create a playbook from a draft, finished or not
 */
export const createPlaybook = async (documentRequest: DocumentRequest, options?: Parameters<typeof request>[1]): Promise<Playbook> => {

  return request<Playbook>(getCreatePlaybookUrl(),
  {
    ...options,
    ...jsonRequestOptions('POST', documentRequest, options?.headers)
  }
);}



export const getGetPlaybookUrl = (id: string,) => {




  return `/api/playbooks/${id}/`
}

/**
 * Get a playbook, with its draft.
 * @summary Get a playbook, with its draft
 */
export const getPlaybook = async (id: string, options?: Parameters<typeof request>[1]): Promise<Playbook> => {

  return request<Playbook>(getGetPlaybookUrl(id),
  {
    ...options,
    method: 'GET'


  }
);}



export const getSavePlaybookUrl = (id: string,) => {




  return `/api/playbooks/${id}/`
}

/**
 * Save the draft, finished or not.
 * @summary Save the draft, finished or not
 */
export const savePlaybook = async (id: string,
    draftRequest: DraftRequest, options?: Parameters<typeof request>[1]): Promise<Playbook> => {

  return request<Playbook>(getSavePlaybookUrl(id),
  {
    ...options,
    ...jsonRequestOptions('PATCH', draftRequest, options?.headers)
  }
);}



export const getDeletePlaybookUrl = (id: string,) => {




  return `/api/playbooks/${id}/`
}

/**
 * Delete an archived playbook for good, with its versions, triggers and runs.
 * @summary Delete an archived playbook for good, with its versions, triggers and runs
 */
export const deletePlaybook = async (id: string, options?: Parameters<typeof request>[1]): Promise<void> => {

  return request<void>(getDeletePlaybookUrl(id),
  {
    ...options,
    method: 'DELETE'


  }
);}



export const getArchivePlaybookUrl = (id: string,) => {




  return `/api/playbooks/${id}/archive/`
}

/**
 * Take it out of the library. It starts no more runs; those under way carry on.
 * @summary Take it out of the library
 */
export const archivePlaybook = async (id: string, options?: Parameters<typeof request>[1]): Promise<Playbook> => {

  return request<Playbook>(getArchivePlaybookUrl(id),
  {
    ...options,
    method: 'POST'


  }
);}



export const getDuplicatePlaybookUrl = (id: string,) => {




  return `/api/playbooks/${id}/duplicate/`
}

/**
 * Copy the draft to a new playbook.
 * @summary Copy the draft to a new playbook
 */
export const duplicatePlaybook = async (id: string, options?: Parameters<typeof request>[1]): Promise<Playbook> => {

  return request<Playbook>(getDuplicatePlaybookUrl(id),
  {
    ...options,
    method: 'POST'


  }
);}



export const getExportPlaybookUrl = (id: string,
    params?: ExportPlaybookParams,) => {
  const normalizedParams = new URLSearchParams();

  Object.entries(params || {}).forEach(([key, value]) => {

    if (value !== undefined) {
      normalizedParams.append(key, value === null ? 'null' : String(value))
    }
  });

  const stringifiedParams = normalizedParams.toString();

  return stringifiedParams.length > 0 ? `/api/playbooks/${id}/export/?${stringifiedParams}` : `/api/playbooks/${id}/export/`
}

/**
 * Download the draft, as JSON that diffs well.
 * @summary Download the draft, as JSON that diffs well
 */
export const exportPlaybook = async (id: string,
    params?: ExportPlaybookParams, options?: Parameters<typeof request>[1]): Promise<ExportPlaybook200> => {

  return request<ExportPlaybook200>(getExportPlaybookUrl(id,params),
  {
    ...options,
    method: 'GET'


  }
);}



export const getPublishPlaybookUrl = (id: string,) => {




  return `/api/playbooks/${id}/publish/`
}

/**
 * Make a version of the draft. One that cannot run is answered 400, with every error by task.
 * @summary Make a version of the draft
 */
export const publishPlaybook = async (id: string,
    publishRequest?: PublishRequest, options?: Parameters<typeof request>[1]): Promise<Published> => {

  return request<Published>(getPublishPlaybookUrl(id),
  {
    ...options,
    ...jsonRequestOptions('POST', publishRequest, options?.headers)
  }
);}



export const getRestorePlaybookUrl = (id: string,) => {




  return `/api/playbooks/${id}/restore/`
}

/**
 * Bring an archived playbook back.
 * @summary Bring an archived playbook back
 */
export const restorePlaybook = async (id: string, options?: Parameters<typeof request>[1]): Promise<Playbook> => {

  return request<Playbook>(getRestorePlaybookUrl(id),
  {
    ...options,
    method: 'POST'


  }
);}



export const getStartRunUrl = (id: string,
    params?: StartRunParams,) => {
  const normalizedParams = new URLSearchParams();

  Object.entries(params || {}).forEach(([key, value]) => {

    if (value !== undefined) {
      normalizedParams.append(key, value === null ? 'null' : String(value))
    }
  });

  const stringifiedParams = normalizedParams.toString();

  return stringifiedParams.length > 0 ? `/api/playbooks/${id}/runs/?${stringifiedParams}` : `/api/playbooks/${id}/runs/`
}

/**
 * Start a run of the published version, or of the draft. A CSV body is the input, as rows.
 * @summary Start a run of the published version, or of the draft
 */
export const startRun = async (id: string,
    startRunBody?: StartRunRequest | string,
    params?: StartRunParams, options?: Parameters<typeof request>[1]): Promise<Run> => {

  return request<Run>(getStartRunUrl(id,params),
  {
    ...options,
    method: 'POST'
    ,
    body: JSON.stringify(startRunBody)
  }
);}



export const getGetSampleUrl = (id: string,
    params?: GetSampleParams,) => {
  const normalizedParams = new URLSearchParams();

  Object.entries(params || {}).forEach(([key, value]) => {

    if (value !== undefined) {
      normalizedParams.append(key, value === null ? 'null' : String(value))
    }
  });

  const stringifiedParams = normalizedParams.toString();

  return stringifiedParams.length > 0 ? `/api/playbooks/${id}/sample/?${stringifiedParams}` : `/api/playbooks/${id}/sample/`
}

/**
 * Get the playbook data that a task last saw, or else the nearest task before it.
 * @summary Get the playbook data that a task last saw, or else the nearest task before it
 */
export const getSample = async (id: string,
    params?: GetSampleParams, options?: Parameters<typeof request>[1]): Promise<Sample> => {

  return request<Sample>(getGetSampleUrl(id,params),
  {
    ...options,
    method: 'GET'


  }
);}



export const getSaveTestUrl = (id: string,) => {




  return `/api/playbooks/${id}/tests/`
}

/**
 * Keep a run's input, its outside tasks' outputs and its results in the draft, as a test.
 * @summary Keep a run's input, its outside tasks' outputs and its results in the draft, as a test
 */
export const saveTest = async (id: string,
    saveTestRequest: SaveTestRequest, options?: Parameters<typeof request>[1]): Promise<Playbook> => {

  return request<Playbook>(getSaveTestUrl(id),
  {
    ...options,
    ...jsonRequestOptions('POST', saveTestRequest, options?.headers)
  }
);}



export const getRunTestsUrl = (id: string,) => {




  return `/api/playbooks/${id}/tests/run/`
}

/**
 * Run the draft's saved tests. Nothing outside is called.
 * @summary Run the draft's saved tests
 */
export const runTests = async (id: string, options?: Parameters<typeof request>[1]): Promise<TestResultPage> => {

  return request<TestResultPage>(getRunTestsUrl(id),
  {
    ...options,
    method: 'POST'


  }
);}



export const getListPlaybookTriggersUrl = (id: string,
    params?: ListPlaybookTriggersParams,) => {
  const normalizedParams = new URLSearchParams();

  Object.entries(params || {}).forEach(([key, value]) => {

    if (value !== undefined) {
      normalizedParams.append(key, value === null ? 'null' : String(value))
    }
  });

  const stringifiedParams = normalizedParams.toString();

  return stringifiedParams.length > 0 ? `/api/playbooks/${id}/triggers/?${stringifiedParams}` : `/api/playbooks/${id}/triggers/`
}

/**
 * @summary List a playbook's triggers
 */
export const listPlaybookTriggers = async (id: string,
    params?: ListPlaybookTriggersParams, options?: Parameters<typeof request>[1]): Promise<TriggerPage> => {

  return request<TriggerPage>(getListPlaybookTriggersUrl(id,params),
  {
    ...options,
    method: 'GET'


  }
);}



export const getCreateTriggerUrl = (id: string,) => {




  return `/api/playbooks/${id}/triggers/`
}

/**
 * @summary Add a trigger
 */
export const createTrigger = async (id: string,
    triggerRequest: TriggerRequest, options?: Parameters<typeof request>[1]): Promise<Trigger> => {

  return request<Trigger>(getCreateTriggerUrl(id),
  {
    ...options,
    ...jsonRequestOptions('POST', triggerRequest, options?.headers)
  }
);}



export const getListVersionsUrl = (id: string,
    params?: ListVersionsParams,) => {
  const normalizedParams = new URLSearchParams();

  Object.entries(params || {}).forEach(([key, value]) => {

    if (value !== undefined) {
      normalizedParams.append(key, value === null ? 'null' : String(value))
    }
  });

  const stringifiedParams = normalizedParams.toString();

  return stringifiedParams.length > 0 ? `/api/playbooks/${id}/versions/?${stringifiedParams}` : `/api/playbooks/${id}/versions/`
}

/**
 * List the published versions, newest first.
 * @summary List the published versions, newest first
 */
export const listVersions = async (id: string,
    params?: ListVersionsParams, options?: Parameters<typeof request>[1]): Promise<VersionSummaryPage> => {

  return request<VersionSummaryPage>(getListVersionsUrl(id,params),
  {
    ...options,
    method: 'GET'


  }
);}



export const getGetVersionUrl = (id: string,
    number: number,) => {




  return `/api/playbooks/${id}/versions/${number}/`
}

/**
 * Get a version, with its document.
 * @summary Get a version, with its document
 */
export const getVersion = async (id: string,
    number: number, options?: Parameters<typeof request>[1]): Promise<Version> => {

  return request<Version>(getGetVersionUrl(id,number),
  {
    ...options,
    method: 'GET'


  }
);}



export const getRestoreVersionUrl = (id: string,
    number: number,) => {




  return `/api/playbooks/${id}/versions/${number}/restore/`
}

/**
 * Replace the draft with this version's document. It runs once it is published again.
 * @summary Replace the draft with this version's document
 */
export const restoreVersion = async (id: string,
    number: number,
    revisionRequest?: RevisionRequest, options?: Parameters<typeof request>[1]): Promise<Playbook> => {

  return request<Playbook>(getRestoreVersionUrl(id,number),
  {
    ...options,
    ...jsonRequestOptions('POST', revisionRequest, options?.headers)
  }
);}



export const getImportPlaybookUrl = () => {




  return `/api/playbooks/import/`
}

/**
 * Create a playbook from a file. What is no playbook is refused; an unknown task type is kept.
 * @summary Create a playbook from a file
 */
export const importPlaybook = async (importRequest: ImportRequest, options?: Parameters<typeof request>[1]): Promise<ImportedPlaybook> => {

  return request<ImportedPlaybook>(getImportPlaybookUrl(),
  {
    ...options,
    ...jsonRequestOptions('POST', importRequest, options?.headers)
  }
);}



export const getListTagsUrl = () => {




  return `/api/playbooks/tags/`
}

/**
 * List the tags of the playbooks that are not archived.
 * @summary List the tags of the playbooks that are not archived
 */
export const listTags = async ( options?: Parameters<typeof request>[1]): Promise<TagPage> => {

  return request<TagPage>(getListTagsUrl(),
  {
    ...options,
    method: 'GET'


  }
);}



export const getListRunsUrl = (params?: ListRunsParams,) => {
  const normalizedParams = new URLSearchParams();

  Object.entries(params || {}).forEach(([key, value]) => {

    if (value !== undefined) {
      normalizedParams.append(key, value === null ? 'null' : String(value))
    }
  });

  const stringifiedParams = normalizedParams.toString();

  return stringifiedParams.length > 0 ? `/api/runs/?${stringifiedParams}` : `/api/runs/`
}

/**
 * List runs, newest first.
 * @summary List runs, newest first
 */
export const listRuns = async (params?: ListRunsParams, options?: Parameters<typeof request>[1]): Promise<RunPage> => {

  return request<RunPage>(getListRunsUrl(params),
  {
    ...options,
    method: 'GET'


  }
);}



export const getGetRunUrl = (id: string,
    params?: GetRunParams,) => {
  const normalizedParams = new URLSearchParams();

  Object.entries(params || {}).forEach(([key, value]) => {

    if (value !== undefined) {
      normalizedParams.append(key, value === null ? 'null' : String(value))
    }
  });

  const stringifiedParams = normalizedParams.toString();

  return stringifiedParams.length > 0 ? `/api/runs/${id}/?${stringifiedParams}` : `/api/runs/${id}/`
}

/**
 * Get a run, or wait for it to end.
 * @summary Get a run, or wait for it to end
 */
export const getRun = async (id: string,
    params?: GetRunParams, options?: Parameters<typeof request>[1]): Promise<Run> => {

  return request<Run>(getGetRunUrl(id,params),
  {
    ...options,
    method: 'GET'


  }
);}



export const getGetBoardUrl = (id: string,
    params: GetBoardParams,) => {
  const normalizedParams = new URLSearchParams();

  Object.entries(params || {}).forEach(([key, value]) => {

    if (value !== undefined) {
      normalizedParams.append(key, value === null ? 'null' : String(value))
    }
  });

  const stringifiedParams = normalizedParams.toString();

  return stringifiedParams.length > 0 ? `/api/runs/${id}/board/?${stringifiedParams}` : `/api/runs/${id}/board/`
}

/**
 * List the entries of a block, each with the state of its lanes.
 * @summary List the entries of a block, each with the state of its lanes
 */
export const getBoard = async (id: string,
    params: GetBoardParams, options?: Parameters<typeof request>[1]): Promise<BoardRowPage> => {

  return request<BoardRowPage>(getGetBoardUrl(id,params),
  {
    ...options,
    method: 'GET'


  }
);}



export const getCancelRunUrl = (id: string,) => {




  return `/api/runs/${id}/cancel/`
}

/**
 * Stop it at once, with its retries, timers, approvals and child runs, unless it has ended.
 * @summary Stop it at once, with its retries, timers, approvals and child runs, unless it has ended
 */
export const cancelRun = async (id: string, options?: Parameters<typeof request>[1]): Promise<Run> => {

  return request<Run>(getCancelRunUrl(id),
  {
    ...options,
    method: 'POST'


  }
);}



export const getGetRunDocumentUrl = (id: string,) => {




  return `/api/runs/${id}/document/`
}

/**
 * Get the document of the version that it runs.
 * @summary Get the document of the version that it runs
 */
export const getRunDocument = async (id: string, options?: Parameters<typeof request>[1]): Promise<GetRunDocument200> => {

  return request<GetRunDocument200>(getGetRunDocumentUrl(id),
  {
    ...options,
    method: 'GET'


  }
);}



export const getExportRunUrl = (id: string,
    params?: ExportRunParams,) => {
  const normalizedParams = new URLSearchParams();

  Object.entries(params || {}).forEach(([key, value]) => {

    if (value !== undefined) {
      normalizedParams.append(key, value === null ? 'null' : String(value))
    }
  });

  const stringifiedParams = normalizedParams.toString();

  return stringifiedParams.length > 0 ? `/api/runs/${id}/export/?${stringifiedParams}` : `/api/runs/${id}/export/`
}

/**
 * Download `{run, input, instances}`, or with `task` a list of results. In CSV, each is a row.
 * @summary Download `{run, input, instances}`, or with `task` a list of results
 */
export const exportRun = async (id: string,
    params?: ExportRunParams, options?: Parameters<typeof request>[1]): Promise<unknown | string> => {

  return request<unknown | string>(getExportRunUrl(id,params),
  {
    ...options,
    method: 'GET'


  }
);}



export const getGetFirstFailureUrl = (id: string,) => {




  return `/api/runs/${id}/failure/`
}

/**
 * Get the instance that failed first, if any has.
 * @summary Get the instance that failed first, if any has
 */
export const getFirstFailure = async (id: string, options?: Parameters<typeof request>[1]): Promise<Failure> => {

  return request<Failure>(getGetFirstFailureUrl(id),
  {
    ...options,
    method: 'GET'


  }
);}



export const getGetRunInputUrl = (id: string,) => {




  return `/api/runs/${id}/input/`
}

/**
 * Get its input, whole.
 * @summary Get its input, whole
 */
export const getRunInput = async (id: string, options?: Parameters<typeof request>[1]): Promise<unknown> => {

  return request<unknown>(getGetRunInputUrl(id),
  {
    ...options,
    method: 'GET'


  }
);}



export const getPreviewRunInputUrl = (id: string,
    params?: PreviewRunInputParams,) => {
  const normalizedParams = new URLSearchParams();

  Object.entries(params || {}).forEach(([key, value]) => {

    if (value !== undefined) {
      normalizedParams.append(key, value === null ? 'null' : String(value))
    }
  });

  const stringifiedParams = normalizedParams.toString();

  return stringifiedParams.length > 0 ? `/api/runs/${id}/input/preview/?${stringifiedParams}` : `/api/runs/${id}/input/preview/`
}

/**
 * Get its input, cut to about `clip` bytes.
 * @summary Get its input, cut to about `clip` bytes
 */
export const previewRunInput = async (id: string,
    params?: PreviewRunInputParams, options?: Parameters<typeof request>[1]): Promise<InputPreview> => {

  return request<InputPreview>(getPreviewRunInputUrl(id,params),
  {
    ...options,
    method: 'GET'


  }
);}



export const getListInstancesUrl = (id: string,
    params?: ListInstancesParams,) => {
  const normalizedParams = new URLSearchParams();

  Object.entries(params || {}).forEach(([key, value]) => {

    if (value !== undefined) {
      normalizedParams.append(key, value === null ? 'null' : String(value))
    }
  });

  const stringifiedParams = normalizedParams.toString();

  return stringifiedParams.length > 0 ? `/api/runs/${id}/instances/?${stringifiedParams}` : `/api/runs/${id}/instances/`
}

/**
 * List instances, by task and then in the order that they were made.
 * @summary List instances, by task and then in the order that they were made
 */
export const listInstances = async (id: string,
    params?: ListInstancesParams, options?: Parameters<typeof request>[1]): Promise<InstancePage> => {

  return request<InstancePage>(getListInstancesUrl(id,params),
  {
    ...options,
    method: 'GET'


  }
);}



export const getGetInstanceUrl = (id: string,
    instance: number,
    params?: GetInstanceParams,) => {
  const normalizedParams = new URLSearchParams();

  Object.entries(params || {}).forEach(([key, value]) => {

    if (value !== undefined) {
      normalizedParams.append(key, value === null ? 'null' : String(value))
    }
  });

  const stringifiedParams = normalizedParams.toString();

  return stringifiedParams.length > 0 ? `/api/runs/${id}/instances/${instance}/?${stringifiedParams}` : `/api/runs/${id}/instances/${instance}/`
}

/**
 * Get an instance, with its playbook data and, if it waits, what for.
 * @summary Get an instance, with its playbook data and, if it waits, what for
 */
export const getInstance = async (id: string,
    instance: number,
    params?: GetInstanceParams, options?: Parameters<typeof request>[1]): Promise<InstanceDetail> => {

  return request<InstanceDetail>(getGetInstanceUrl(id,instance,params),
  {
    ...options,
    method: 'GET'


  }
);}



export const getDownloadValueUrl = (id: string,
    instance: number,
    params: DownloadValueParams,) => {
  const normalizedParams = new URLSearchParams();

  Object.entries(params || {}).forEach(([key, value]) => {

    if (value !== undefined) {
      normalizedParams.append(key, value === null ? 'null' : String(value))
    }
  });

  const stringifiedParams = normalizedParams.toString();

  return stringifiedParams.length > 0 ? `/api/runs/${id}/instances/${instance}/download/?${stringifiedParams}` : `/api/runs/${id}/instances/${instance}/download/`
}

/**
 * Download one of an instance's values, whole.
 * @summary Download one of an instance's values, whole
 */
export const downloadValue = async (id: string,
    instance: number,
    params: DownloadValueParams, options?: Parameters<typeof request>[1]): Promise<unknown> => {

  return request<unknown>(getDownloadValueUrl(id,instance,params),
  {
    ...options,
    method: 'GET'


  }
);}



export const getPauseRunUrl = (id: string,) => {




  return `/api/runs/${id}/pause/`
}

/**
 * Start nothing more until it is resumed. Calls in flight finish.
 * @summary Start nothing more until it is resumed
 */
export const pauseRun = async (id: string, options?: Parameters<typeof request>[1]): Promise<Run> => {

  return request<Run>(getPauseRunUrl(id),
  {
    ...options,
    method: 'POST'


  }
);}



export const getRerunRunUrl = (id: string,
    params?: RerunRunParams,) => {
  const normalizedParams = new URLSearchParams();

  Object.entries(params || {}).forEach(([key, value]) => {

    if (value !== undefined) {
      normalizedParams.append(key, value === null ? 'null' : String(value))
    }
  });

  const stringifiedParams = normalizedParams.toString();

  return stringifiedParams.length > 0 ? `/api/runs/${id}/rerun/?${stringifiedParams}` : `/api/runs/${id}/rerun/`
}

/**
 * Start a new run that reuses what this one did.
 * @summary Start a new run that reuses what this one did
 */
export const rerunRun = async (id: string,
    rerunRequest?: RerunRequest,
    params?: RerunRunParams, options?: Parameters<typeof request>[1]): Promise<Run> => {

  return request<Run>(getRerunRunUrl(id,params),
  {
    ...options,
    ...jsonRequestOptions('POST', rerunRequest, options?.headers)
  }
);}



export const getPreviewRerunUrl = (id: string,) => {




  return `/api/runs/${id}/rerun/preview/`
}

/**
 * Say what a rerun would reuse and what it would run again.
 * @summary Say what a rerun would reuse and what it would run again
 */
export const previewRerun = async (id: string,
    rerunRequest?: RerunRequest, options?: Parameters<typeof request>[1]): Promise<RerunPreview> => {

  return request<RerunPreview>(getPreviewRerunUrl(id),
  {
    ...options,
    ...jsonRequestOptions('POST', rerunRequest, options?.headers)
  }
);}



export const getResumeRunUrl = (id: string,) => {




  return `/api/runs/${id}/resume/`
}

/**
 * Carry on with a paused run.
 * @summary Carry on with a paused run
 */
export const resumeRun = async (id: string, options?: Parameters<typeof request>[1]): Promise<Run> => {

  return request<Run>(getResumeRunUrl(id),
  {
    ...options,
    method: 'POST'


  }
);}



export const getGetTimelineUrl = (id: string,) => {




  return `/api/runs/${id}/timeline/`
}

/**
 * Say where the time went, by task.
 * @summary Say where the time went, by task
 */
export const getTimeline = async (id: string, options?: Parameters<typeof request>[1]): Promise<TimelineRowPage> => {

  return request<TimelineRowPage>(getGetTimelineUrl(id),
  {
    ...options,
    method: 'GET'


  }
);}



export const getRerunRunsUrl = () => {




  return `/api/runs/rerun/`
}

/**
 * Rerun many runs from their failures. One that cannot be does not stop the others.
 * @summary Rerun many runs from their failures
 */
export const rerunRuns = async (rerunManyRequest: RerunManyRequest, options?: Parameters<typeof request>[1]): Promise<RerunResultPage> => {

  return request<RerunResultPage>(getRerunRunsUrl(),
  {
    ...options,
    ...jsonRequestOptions('POST', rerunManyRequest, options?.headers)
  }
);}



export const getListSavedTasksUrl = (params?: ListSavedTasksParams,) => {
  const normalizedParams = new URLSearchParams();

  Object.entries(params || {}).forEach(([key, value]) => {

    if (value !== undefined) {
      normalizedParams.append(key, value === null ? 'null' : String(value))
    }
  });

  const stringifiedParams = normalizedParams.toString();

  return stringifiedParams.length > 0 ? `/api/saved-tasks/?${stringifiedParams}` : `/api/saved-tasks/`
}

/**
 * List saved tasks, by name.
 * @summary List saved tasks, by name
 */
export const listSavedTasks = async (params?: ListSavedTasksParams, options?: Parameters<typeof request>[1]): Promise<SavedTaskPage> => {

  return request<SavedTaskPage>(getListSavedTasksUrl(params),
  {
    ...options,
    method: 'GET'


  }
);}



export const getCreateSavedTaskUrl = () => {




  return `/api/saved-tasks/`
}

/**
 * Keep a task for the palette.
 * @summary Keep a task for the palette
 */
export const createSavedTask = async (savedTaskRequest: SavedTaskRequest, options?: Parameters<typeof request>[1]): Promise<SavedTask> => {

  return request<SavedTask>(getCreateSavedTaskUrl(),
  {
    ...options,
    ...jsonRequestOptions('POST', savedTaskRequest, options?.headers)
  }
);}



export const getGetSavedTaskUrl = (id: string,) => {




  return `/api/saved-tasks/${id}/`
}

/**
 * Get a saved task.
 * @summary Get a saved task
 */
export const getSavedTask = async (id: string, options?: Parameters<typeof request>[1]): Promise<SavedTask> => {

  return request<SavedTask>(getGetSavedTaskUrl(id),
  {
    ...options,
    method: 'GET'


  }
);}



export const getUpdateSavedTaskUrl = (id: string,) => {




  return `/api/saved-tasks/${id}/`
}

/**
 * Change a saved task.
 * @summary Change a saved task
 */
export const updateSavedTask = async (id: string,
    patchedSavedTaskRequest?: PatchedSavedTaskRequest, options?: Parameters<typeof request>[1]): Promise<SavedTask> => {

  return request<SavedTask>(getUpdateSavedTaskUrl(id),
  {
    ...options,
    ...jsonRequestOptions('PATCH', patchedSavedTaskRequest, options?.headers)
  }
);}



export const getDeleteSavedTaskUrl = (id: string,) => {




  return `/api/saved-tasks/${id}/`
}

/**
 * Delete it. Playbooks keep their copies.
 * @summary Delete it
 */
export const deleteSavedTask = async (id: string, options?: Parameters<typeof request>[1]): Promise<void> => {

  return request<void>(getDeleteSavedTaskUrl(id),
  {
    ...options,
    method: 'DELETE'


  }
);}



export const getGetSessionUrl = () => {




  return `/api/session/`
}

/**
 * @summary Who is signed in
 */
export const getSession = async ( options?: Parameters<typeof request>[1]): Promise<Session> => {

  return request<Session>(getGetSessionUrl(),
  {
    ...options,
    method: 'GET'


  }
);}



export const getSignInUrl = () => {




  return `/api/session/`
}

/**
 * @summary Sign in
 */
export const signIn = async (signInRequest: SignInRequest, options?: Parameters<typeof request>[1]): Promise<Session> => {

  return request<Session>(getSignInUrl(),
  {
    ...options,
    ...jsonRequestOptions('POST', signInRequest, options?.headers)
  }
);}



export const getSignOutUrl = () => {




  return `/api/session/`
}

/**
 * @summary Sign out
 */
export const signOut = async ( options?: Parameters<typeof request>[1]): Promise<void> => {

  return request<void>(getSignOutUrl(),
  {
    ...options,
    method: 'DELETE'


  }
);}



export const getGetStatusUrl = () => {




  return `/api/status/`
}

/**
 * @summary Workers and queues
 */
export const getStatus = async ( options?: Parameters<typeof request>[1]): Promise<ServerStatus> => {

  return request<ServerStatus>(getGetStatusUrl(),
  {
    ...options,
    method: 'GET'


  }
);}



export const getListTaskTypesUrl = () => {




  return `/api/task-types/`
}

/**
 * List the task types that this server has.
 * @summary List the task types that this server has
 */
export const listTaskTypes = async ( options?: Parameters<typeof request>[1]): Promise<TaskTypePage> => {

  return request<TaskTypePage>(getListTaskTypesUrl(),
  {
    ...options,
    method: 'GET'


  }
);}



export const getListTokensUrl = (params?: ListTokensParams,) => {
  const normalizedParams = new URLSearchParams();

  Object.entries(params || {}).forEach(([key, value]) => {

    if (value !== undefined) {
      normalizedParams.append(key, value === null ? 'null' : String(value))
    }
  });

  const stringifiedParams = normalizedParams.toString();

  return stringifiedParams.length > 0 ? `/api/tokens/?${stringifiedParams}` : `/api/tokens/`
}

/**
 * A token acts as its user, with the role that they have at the time.
 * @summary List tokens
 */
export const listTokens = async (params?: ListTokensParams, options?: Parameters<typeof request>[1]): Promise<TokenPage> => {

  return request<TokenPage>(getListTokensUrl(params),
  {
    ...options,
    method: 'GET'


  }
);}



export const getCreateTokenUrl = () => {




  return `/api/tokens/`
}

/**
 * A token acts as its user, with the role that they have at the time.
 * @summary Create a token
 */
export const createToken = async (newTokenRequest: NewTokenRequest, options?: Parameters<typeof request>[1]): Promise<IssuedToken> => {

  return request<IssuedToken>(getCreateTokenUrl(),
  {
    ...options,
    ...jsonRequestOptions('POST', newTokenRequest, options?.headers)
  }
);}



export const getRevokeTokenUrl = (id: string,) => {




  return `/api/tokens/${id}/`
}

/**
 * A token acts as its user, with the role that they have at the time.
 * @summary Revoke a token
 */
export const revokeToken = async (id: string, options?: Parameters<typeof request>[1]): Promise<void> => {

  return request<void>(getRevokeTokenUrl(id),
  {
    ...options,
    method: 'DELETE'


  }
);}



export const getListTriggersUrl = (params?: ListTriggersParams,) => {
  const normalizedParams = new URLSearchParams();

  Object.entries(params || {}).forEach(([key, value]) => {

    if (value !== undefined) {
      normalizedParams.append(key, value === null ? 'null' : String(value))
    }
  });

  const stringifiedParams = normalizedParams.toString();

  return stringifiedParams.length > 0 ? `/api/triggers/?${stringifiedParams}` : `/api/triggers/`
}

/**
 * A trigger starts the latest published version of its playbook.
 * @summary List triggers
 */
export const listTriggers = async (params?: ListTriggersParams, options?: Parameters<typeof request>[1]): Promise<TriggerPage> => {

  return request<TriggerPage>(getListTriggersUrl(params),
  {
    ...options,
    method: 'GET'


  }
);}



export const getGetTriggerUrl = (id: string,) => {




  return `/api/triggers/${id}/`
}

/**
 * A trigger starts the latest published version of its playbook.
 * @summary Read a trigger
 */
export const getTrigger = async (id: string, options?: Parameters<typeof request>[1]): Promise<Trigger> => {

  return request<Trigger>(getGetTriggerUrl(id),
  {
    ...options,
    method: 'GET'


  }
);}



export const getUpdateTriggerUrl = (id: string,) => {




  return `/api/triggers/${id}/`
}

/**
 * A trigger starts the latest published version of its playbook.
 * @summary Change a trigger
 */
export const updateTrigger = async (id: string,
    patchedTriggerRequest?: PatchedTriggerRequest, options?: Parameters<typeof request>[1]): Promise<Trigger> => {

  return request<Trigger>(getUpdateTriggerUrl(id),
  {
    ...options,
    ...jsonRequestOptions('PATCH', patchedTriggerRequest, options?.headers)
  }
);}



export const getDeleteTriggerUrl = (id: string,) => {




  return `/api/triggers/${id}/`
}

/**
 * A trigger starts the latest published version of its playbook.
 * @summary Delete a trigger
 */
export const deleteTrigger = async (id: string, options?: Parameters<typeof request>[1]): Promise<void> => {

  return request<void>(getDeleteTriggerUrl(id),
  {
    ...options,
    method: 'DELETE'


  }
);}



export const getRotateTriggerUrl = (id: string,) => {




  return `/api/triggers/${id}/rotate/`
}

/**
 * The old address stops working at once.
 * @summary Give a webhook a new address
 */
export const rotateTrigger = async (id: string, options?: Parameters<typeof request>[1]): Promise<Trigger> => {

  return request<Trigger>(getRotateTriggerUrl(id),
  {
    ...options,
    method: 'POST'


  }
);}



export const getRunTriggerUrl = (id: string,) => {




  return `/api/triggers/${id}/run/`
}

/**
 * It starts even if the schedule is off, or its previous run is live. The next times do not move.
 * @summary Run a schedule now
 */
export const runTrigger = async (id: string, options?: Parameters<typeof request>[1]): Promise<StartedRun> => {

  return request<StartedRun>(getRunTriggerUrl(id),
  {
    ...options,
    method: 'POST'


  }
);}



export const getPreviewScheduleUrl = () => {




  return `/api/triggers/preview/`
}

/**
 * A trigger starts the latest published version of its playbook.
 * @summary See when a schedule would fire
 */
export const previewSchedule = async (timingRequest?: TimingRequest, options?: Parameters<typeof request>[1]): Promise<TimingPreview> => {

  return request<TimingPreview>(getPreviewScheduleUrl(),
  {
    ...options,
    ...jsonRequestOptions('POST', timingRequest, options?.headers)
  }
);}



export const getListUsersUrl = (params?: ListUsersParams,) => {
  const normalizedParams = new URLSearchParams();

  Object.entries(params || {}).forEach(([key, value]) => {

    if (value !== undefined) {
      normalizedParams.append(key, value === null ? 'null' : String(value))
    }
  });

  const stringifiedParams = normalizedParams.toString();

  return stringifiedParams.length > 0 ? `/api/users/?${stringifiedParams}` : `/api/users/`
}

/**
 * A user is disabled, never deleted.
 * @summary List users
 */
export const listUsers = async (params?: ListUsersParams, options?: Parameters<typeof request>[1]): Promise<UserPage> => {

  return request<UserPage>(getListUsersUrl(params),
  {
    ...options,
    method: 'GET'


  }
);}



export const getCreateUserUrl = () => {




  return `/api/users/`
}

/**
 * A user is disabled, never deleted.
 * @summary Add a user
 */
export const createUser = async (newUserRequest: NewUserRequest, options?: Parameters<typeof request>[1]): Promise<User> => {

  return request<User>(getCreateUserUrl(),
  {
    ...options,
    ...jsonRequestOptions('POST', newUserRequest, options?.headers)
  }
);}



export const getGetUserUrl = (id: string,) => {




  return `/api/users/${id}/`
}

/**
 * A user is disabled, never deleted.
 * @summary Read a user
 */
export const getUser = async (id: string, options?: Parameters<typeof request>[1]): Promise<User> => {

  return request<User>(getGetUserUrl(id),
  {
    ...options,
    method: 'GET'


  }
);}



export const getUpdateUserUrl = (id: string,) => {




  return `/api/users/${id}/`
}

/**
 * A user is disabled, never deleted.
 * @summary Change a user's role, or disable them
 */
export const updateUser = async (id: string,
    patchedUserChangeRequest?: PatchedUserChangeRequest, options?: Parameters<typeof request>[1]): Promise<User> => {

  return request<User>(getUpdateUserUrl(id),
  {
    ...options,
    ...jsonRequestOptions('PATCH', patchedUserChangeRequest, options?.headers)
  }
);}



export const getCreatePasswordLinkUrl = (id: string,) => {




  return `/api/users/${id}/password-link/`
}

/**
 * A user is disabled, never deleted.
 * @summary Make a link that sets a password
 */
export const createPasswordLink = async (id: string, options?: Parameters<typeof request>[1]): Promise<InvitationLink> => {

  return request<InvitationLink>(getCreatePasswordLinkUrl(id),
  {
    ...options,
    method: 'POST'


  }
);}



export const getRemoveUserTotpUrl = (id: string,) => {




  return `/api/users/${id}/totp/`
}

/**
 * A user is disabled, never deleted.
 * @summary Remove a lost second factor
 */
export const removeUserTotp = async (id: string, options?: Parameters<typeof request>[1]): Promise<void> => {

  return request<void>(getRemoveUserTotpUrl(id),
  {
    ...options,
    method: 'DELETE'


  }
);}
