// The parts of tsb's JSON, and of the files in tests/apps, that the lab reads. tsb leaves out a field that is null.

/**
 * What `tsb diagnose` says of logins.
 * @typedef {object} Diagnosis
 * @property {Cause[]} causes The costliest is first.
 * @property {{ requests: number }[]} coverage
 */

/**
 * @typedef {object} Cause
 * @property {string} id
 * @property {number} ms
 * @property {string} message
 * @property {string} fix
 * @property {'measured' | 'estimated' | 'suspected'} basis
 * @property {string} [where]
 * @property {number} [affects] The share of logins that pay for it.
 */

/**
 * What `tsb diagnose` says of a key.
 * @typedef {{ keys: { signMs?: number }[] }} KeyDiagnosis
 */

/**
 * What `tsb report` says of two diagnoses.
 * @typedef {{ trend: string, changes: { afterMs: number }[] }} DiagnosisChange
 */

/**
 * What `tsb bench` prints and saves.
 * @typedef {object} BenchRun
 * @property {Measurement[]} measurements
 * @property {{ cryptoProvider: string }} machine
 * @property {number} [contention]
 */

/**
 * @typedef {object} Measurement
 * @property {string} id
 * @property {number} medianMs
 * @property {number[]} samplesMs
 * @property {number[]} [sampleRounds] The round in which each sample was taken.
 */

/**
 * What `tsb report` says of two runs.
 * @typedef {{ changes: RunChange[] }} Comparison
 * @typedef {{ ratio: number, error?: number, coreRatio?: number }} RunChange
 */

/**
 * What `tsb calibrate` says of PBKDF2.
 * @typedef {{ settings: { iterations: number }[] }} Calibration
 */

/**
 * What `tsb load` prints and saves.
 * @typedef {{ measurements: { load: Load }[] }} LoadRun
 * @typedef {'login' | 'refresh' | 'client-credentials' | 'introspect' | 'userinfo'} RequestKind
 */

/**
 * @typedef {object} Load
 * @property {number} throughput
 * @property {number} p95Ms
 * @property {number} successes
 * @property {number} errors
 * @property {string} [firstError]
 * @property {number} [cpuMsPerRequest] It needs `--pid`, as `perSecondPerCore` does.
 * @property {number} [perSecondPerCore]
 */

/**
 * What `tsb size` says.
 * @typedef {object} Sizing
 * @property {number} busyCores
 * @property {{ parts: { name: string, ms: number, sustainedMs: number }[] }[]} requests
 * @property {number} [recommendedCores] If no count of cores holds the target, there is an `obstacle` instead.
 * @property {number} [recommendedP95Ms]
 * @property {number} [recommendedRunawayPerSecond]
 * @property {string} [obstacle]
 * @property {{ perSecond: number }} [measured] It needs the server's URL.
 */

/**
 * A file of `tsb load --make-realm`, or tests/apps/accounts.json.
 * @typedef {{ users: User[], clients: Client[] }} Realm
 * @typedef {{ username: string, credentials: { value: string }[] }} User
 * @typedef {{ clientId: string, secret: string, redirectUris: string[] }} Client
 */

/**
 * A row of tests/apps/faults.json.
 * @typedef {object} Fault
 * @property {string} app
 * @property {string} fault
 * @property {string} cause
 * @property {string} where A pattern that the cause's place must match.
 * @property {number} [concurrency] How many logins at once it takes to show.
 */

export {};
