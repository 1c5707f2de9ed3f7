// What the Practice page gets from the server.

import { address } from "./api";
import { useDraft } from "./drafts";
import { type Loading, useData } from "./hooks";
import type { Box, Size, Status } from "./types";

export const ACTIONS = ["shooting", "dribbling", "holding", "passing", "defending", "other"];
export const FOLDER = "practice folder";

export type Outcome = "made" | "missed" | null;
export type Spot = [time: number, x: number, y: number];
export type Hoop = [time: number, ...Box];

export interface OpenVideo {
  id: number;
  path: string;
  size: Size;
  seconds: number;
  taken: string | null;
}

export interface Player {
  timeline: { class: string; start: number; end: number; running: boolean }[];
  seconds: Record<string, number>;
  counts: { dribbles: number; passes: number; shots: number };
  shots: { id: string; time: number; result: Outcome; free_throw: boolean | null }[];
}

export interface Practice {
  id: string;
  name: string;
  day: string;
  path: string;
  at: Spot;
  hoop: Hoop | null;
  speed: number;
  people: [Player];
  rims: { time: number; box: Box }[];
}

export interface Series {
  name: string | null;
  throws: number;
  made: number;
  missed: number;
  measures: { name: string; unit: string; mean: number; std: number | null }[];
}

export interface Log {
  videos: Practice[];
  results: Record<string, Outcome | undefined>;
  shooters: (Series & { days: Series[] })[];
}

export function useLog(status: Status): Loading<Log> & { folder: string } {
  const folder = useDraft<string>(FOLDER) ?? `${status.gallery.replace(/\.db$/, "")}-practice`;
  return { ...useData<Log>(address("practice", { folder })), folder };
}
