// The page's data, as the C files beside this one write it.

/** A value, and its wording. */
type Figure = [number, string];

/** By the names in `time_ns`; only those that were measured. */
type Times = Record<string, Figure | undefined>;

type Tone = "plain" | "good" | "doubt" | "bad";

/** An empty label goes on from the last fact. */
interface Fact { kind: "prose" | "code" | "log"; label: string; text: string }

/** A new time over an old one. A bound that is unknown is 0. */
interface Estimate { verdict: string; ratio: number; low: number; high: number; text: string }

interface Speed extends Estimate {
    threshold: number;
    method: string;
    phases: Record<string, Estimate>;
}

/** `at` words x, and `text` words y. */
interface Point { x: number; y: number; at: string; text: string }

interface Series {
    name: string;
    points: Point[];
    /** Whether it is a variation of the series before it. */
    twin?: boolean;
    /** Whether the others are held against it. */
    yardstick?: boolean;
    verdict?: string;
    /** The x at which it crosses the yardstick, or 0. */
    mark?: number;
}

interface Chart {
    kind: "size" | "threads" | "times" | "ratios";
    title: string;
    series: Series[];
    notes?: string[];
}

/** Nanoseconds, round by round, of which one in `stride` was kept. */
interface Samples { stride: number; warmup: number[][]; phases: Record<string, number[][]> }

/** Only a wrong element has `expected`. */
interface CloseUp {
    left: number;
    top: number;
    channel: number;
    rows: { got: string; expected?: string }[][];
}

interface Pictures { caption: string; previews: { label: string; png: string }[]; closeUp?: CloseUp }

interface Row {
    id: string;
    target: string;
    result: string;
    /** `bad` if and only if the case failed. */
    tone: Tone;
    times: Times;
    throughput?: Figure;
    arithmetic?: Figure;
    speedup?: Figure;
    speed?: Speed;
    facts: Fact[];
    samples?: Samples;
    history?: Chart;
    pictures?: Pictures;
}

interface Ceiling { kind: string; share: number; text: string }

interface Entry { name: string; times: Times; ceilings: Ceiling[] }

interface Explanation {
    workload: string;
    findings: { name: string; device: string; sentences: string[] }[];
    entries: Entry[];
    charts: Chart[];
    /** As the text report has it. */
    text: string;
}

interface View {
    version: string;
    command: string;
    passed: boolean;
    ending: string;
    exit: string;
    tally: string;
    origin: Fact[];
    comparison: Fact[];
    errors: string[];
    notes: string[];
    /** Paragraphs of a title and indented lines. */
    remarks: string;
    explanations: Explanation[];
    sizes: Chart[];
    threads: Chart[];
    /** Failures first, the gravest at the top. */
    rows: Row[];
}
