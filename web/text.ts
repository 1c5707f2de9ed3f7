import type { Answers, Edit } from "./types";

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;
}

export function timeText(seconds: number): string {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

export function fileName(path: string | null): string {
  return path?.split("/").pop() ?? "A photo without a file";
}

export function sameName(a: string, b: string): boolean {
  const key = (name: string): string => name.normalize().replace(/\s+/g, " ").trim().toLowerCase();
  return key(a) === key(b);
}

// To it, "lukasz" is "Łukasz" and "o'brien" is "O’Brien".
const loosely = new Intl.Collator("en", { sensitivity: "base", ignorePunctuation: true });

// Whether each word that was typed is somewhere in the name.
export function fitsName(typed: string, name: string): boolean {
  // Unicode sorts the dotless i and the apostrophes that are letters by themselves.
  const plain = (text: string): string => text.replaceAll("ı", "i").replace(/[ʻʼ`´]/g, "'");
  const letters = [...plain(name)];
  const endings = letters.map((_, start) => letters.slice(start).join(""));
  // U+FFFF sorts after every letter, so what lies between the two begins with the word.
  const begins = (ending: string, word: string): boolean =>
    loosely.compare(ending, word) >= 0 && loosely.compare(ending, `${word}\uffff`) < 0;
  return plain(typed)
    .split(/[\s,]+/)
    .every((word) => endings.some((ending) => begins(ending, word)));
}

// `taken` is the camera's own date and time, so no time zone may move it. It may lack the day, or
// the month too.
export function dateText(taken: string | null, finest: "day" | "month" = "day"): string {
  if (!taken) return "No date";
  const [year = 0, month, day] = taken.slice(0, 10).split("-").map(Number);
  if (!month) return String(year);
  return new Date(year, month - 1, day ?? 1, 12).toLocaleDateString(
    undefined,
    day && finest === "day" ? { dateStyle: "medium" } : { month: "long", year: "numeric" },
  );
}

export function ageText(months: number): string {
  return months < 24 ? counted(months, "month") : counted(Math.floor(months / 12), "year");
}

function answersText({ yes = 0, no = 0, not_faces = 0 }: Partial<Answers> = {}): string {
  const given = Object.entries({ Yes: yes, No: no, "Not a face": not_faces });
  return given
    .flatMap(([answer, count]) => (count > 0 ? `${answer} for ${counted(count, "face")}` : []))
    .join(", ");
}

export function editText({ edit, name, faces, answers }: Edit): string {
  if (faces === 0) return "Nothing changed";
  const those = counted(faces, "face");
  return {
    name: `Named ${those} ${name}`,
    accept: `Accepted the names of ${those}`,
    unname: `Took the name off ${those}`,
    review: `${answersText(answers)} as ${name}`,
    confirm: `Kept the name of ${those}`,
    separate: `Kept ${name} apart from a look-alike`,
    rename: `Renamed to ${name}`,
    merge: `Merged into ${name}`,
    group: `Put ${those} in a group of their own`,
    hide: `Hid ${those}`,
    show: `Brought back ${those}`,
    remove: `Removed ${those}`,
    draw: "Added a face",
    import: `Imported the names of ${those}`,
  }[edit];
}
