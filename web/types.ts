// The documents of docs/openapi.yaml, as far as the app reads them.

export type Box = [x: number, y: number, width: number, height: number];
export type Size = [width: number, height: number];

export interface Face {
  id: number;
  media: number;
  box: Box;
  name: string | null;
  state?: "shown" | "hidden" | "not_a_face";
  refused?: string[];
  age_months?: number;
  // Of an appearance in a video.
  start?: number;
  end?: number;
  time?: number;
}

export interface Person {
  name: string;
  faces: number;
  hidden: boolean;
  clearest_face: number;
  born: string | null;
}

export interface Cluster {
  id: number;
  size: number;
  faces: Face[];
  likely_name: string | null;
}

export interface Media {
  id: number;
  path: string | null;
  size: Size;
  seconds: number | null;
  taken: string | null;
  taken_from: "exif" | "xmp" | "video" | "sidecar" | "takeout" | "name" | "user" | null;
  turns: number;
  faces: Face[];
}

export interface Found {
  files: { path: string; faces: (Face & { similarity: number })[] }[];
  total: number;
  false_match_rate: number;
}

export interface Erasure {
  faces: number;
  unnamed_faces: number;
  look_alikes: (Face & { path: string | null })[];
  paths_to_rename: string[];
  sidecars_cleaned: string[];
  sidecars_left: string[];
  outputs_left: string[];
  incomplete: string | null;
}

export interface Search {
  size: Size;
  preview: string;
  main: number | null;
  faces: { box: Box; name: string | null; reason?: string | null; found: Found }[];
}

export interface ZipContents {
  confirmed: number;
  unconfirmed: number;
  missing: { path: string; error: string }[];
}

export interface Mask {
  number: number;
  name: string | null;
  reason:
    "resembles" | "doubtful" | "unknown" | "recognised" | "not_a_face" | "labelled" | "chosen";
  confidence: number;
  box: Box;
  was: "hidden" | "visible";
  // In a video.
  time?: number;
  start?: number;
  end?: number;
  boxes?: [time: number, ...box: Box][];
}

export interface Copy {
  id: number;
  media: number;
  path: string;
  copy: string;
  size: Size;
  seconds?: number;
  frames?: number;
  incomplete?: string;
  hidden: Mask[];
  visible: Mask[];
}

export type Answers = Record<"yes" | "no" | "not_faces", number>;

export interface Edit {
  id: number;
  edit:
    | "accept"
    | "unname"
    | "name"
    | "review"
    | "confirm"
    | "separate"
    | "rename"
    | "merge"
    | "group"
    | "hide"
    | "show"
    | "remove"
    | "draw"
    | "import";
  name: string | null;
  faces: number;
  answers?: Answers;
}

export interface Job {
  number: number;
  kind: "scan" | "clustering" | "export" | "album" | "evaluation" | "copying" | "analysis";
  state: "running" | "done" | "failed" | "stopped";
  task: string;
  done: number;
  total: number;
  error?: string;
  result?: {
    id?: string;
    files?: number;
    read?: number;
    moved?: number;
    removed?: number;
    out_of_reach?: number;
    faces?: number;
    path?: string;
    lost_labels?: { face: number; name: string; path: string }[];
    skipped?: { path: string; error: string }[];
    incomplete?: { path: string; error: string }[];
    passed_over?: {
      extensions: Record<string, number>;
      companions: number;
      own_copies: number;
      folders: number;
    };
  };
}

export interface Folder {
  path: string;
  files: number;
  in_reach: boolean;
  excluded: string[];
}

export interface Checks {
  faces: (Face & { looks_like: string | null; before_birth?: true })[];
  people: { name: string; looks_like: string; faces: [Face, Face]; counts: [number, number] }[];
}

export interface Status {
  gallery: string;
  media: number;
  named: number;
  unnamed: number;
  unclustered: boolean;
  undo: Edit | null;
  job: Job | null;
  cameras: number;
  visits: number;
  key: string;
}

export interface Cameras {
  cameras: { name: string; online: boolean; error: string | null }[];
  keep_visits: number | null;
  mqtt: { error: string | null; waiting: number } | null;
}

export interface CameraEvent {
  camera: string;
  event: "begin" | "change" | "end";
  track: number;
  name: string | null;
  visit: number | null;
  visitor: number | null;
  picture: string;
}

export interface Visit {
  id: number;
  camera: string;
  name: string | null;
  visitor: number | null;
  arrived: string;
  left: string;
}
