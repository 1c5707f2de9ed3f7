// The timeline: every photo and video, the newest first.

import type { ComponentChild } from "preact";
import { useState } from "preact/hooks";
import { address, get } from "../api";
import { useData } from "../hooks";
import { openViewer, remember } from "../navigation";
import { AdjustAll } from "../parts/dates";
import { FolderField } from "../parts/folder_field";
import { PagedGrid } from "../parts/grid";
import { MediaPicture } from "../parts/pictures";
import { Empty } from "../parts/states";
import { complain, current, update } from "../store";
import { ageText, counted, dateText, fileName, fitsName, sameName, timeText } from "../text";
import type { Media, Person } from "../types";

// Several names stand on lines of their own, as no name has a line break in it.
type Filters = Record<"with" | "without" | "from" | "to" | "folder", string>;

// A name counts as soon as it is typed in full. Enter, or leaving the field, makes a chip of it.
function NameList({
  label,
  names,
  people,
  onChange,
}: {
  label: string;
  names: string;
  people: Person[];
  onChange: (names: string) => void;
}): ComponentChild {
  const [chips, setChips] = useState(names.split("\n").filter(Boolean));
  const [typed, setTyped] = useState("");
  const exactly = (text: string): string | undefined =>
    people.find(({ name }) => sameName(name, text))?.name;
  const apply = (list: string[], text: string): void => {
    setChips(list);
    setTyped(text);
    onChange([...new Set([...list, exactly(text) ?? []].flat())].join("\n"));
  };
  const finish = (text: string): void => {
    if (!text.trim()) return;
    const fitting = people.filter(({ name }) => fitsName(text, name));
    const name = exactly(text) ?? (fitting.length === 1 ? fitting[0]?.name : undefined);
    apply([...new Set([...chips, name ?? text.trim()])], "");
  };
  return (
    <div class="bar start">
      <input
        list="names"
        aria-label={label}
        placeholder={label}
        autocomplete="off"
        value={typed}
        onInput={({ currentTarget: { value } }) => apply(chips, value)}
        onKeyDown={({ key, isComposing, currentTarget }) =>
          key === "Enter" && !isComposing && finish(currentTarget.value)
        }
        onBlur={({ currentTarget }) => document.hasFocus() && finish(currentTarget.value)}
      />
      {chips.map((name) => (
        <button
          key={name}
          class="chip"
          onClick={() =>
            apply(
              chips.filter((one) => one !== name),
              typed,
            )
          }
        >
          {label.replace("…", "")} {name} ✕
        </button>
      ))}
    </div>
  );
}

function FilterBar({
  filters,
  onChange,
}: {
  filters: Filters;
  onChange: (change: Partial<Filters>) => void;
}): ComponentChild {
  const people = useData<{ people: Person[] }>("people").data?.people ?? [];
  return (
    <div class="bar start filters">
      <NameList
        label="With…"
        names={filters.with}
        people={people}
        onChange={(names) => onChange({ with: names })}
      />
      <NameList
        label="Without…"
        names={filters.without}
        people={people}
        onChange={(names) => onChange({ without: names })}
      />
      <label>
        From{" "}
        <input
          type="date"
          value={filters.from}
          onChange={(event) => onChange({ from: event.currentTarget.value })}
        />
      </label>
      <label>
        To{" "}
        <input
          type="date"
          value={filters.to}
          onChange={(event) => onChange({ to: event.currentTarget.value })}
        />
      </label>
      <FolderField folder={filters.folder} onChange={(folder) => onChange({ folder })} />
    </div>
  );
}

function Undated({ filters }: { filters: Filters }): ComponentChild {
  const count = useData<{ undated: number }>(address("media", { ...filters, limit: 0 })).data
    ?.undated;
  return (
    !!count && (
      <p class="hint">
        {counted(count, "file has no date, and is", "files have no date, and are")} left out.
      </p>
    )
  );
}

export function Photos({ query }: { query: URLSearchParams }): ComponentChild {
  const [filters, setFilters] = useState<Filters>({
    with: "",
    without: "",
    from: "",
    to: "",
    folder: "",
    ...Object.fromEntries(query),
  });
  const [adjusting, setAdjusting] = useState(false);
  const asked = { ...filters, newest_first: 1 };
  const person = filters.with.split("\n")[0] || undefined;
  // The list is taken as it is now, since an edit in the viewer may take a photo out of it.
  const open = (media: number): void => {
    openViewer({ media, person });
    get<{ ids: number[] }>(address("media-ids", asked)).then(({ ids }) => {
      const { viewing } = current();
      if (viewing?.media !== media) return;
      const list = ids.map((id) => ({ media: id, person }));
      update({ viewing: { ...viewing, among: { list, index: ids.indexOf(media) } } });
    }, complain);
  };
  const card = ({ id, path, seconds, taken, turns, faces }: Media): ComponentChild => {
    const theirs = faces.find(({ name }) => person && name && sameName(name, person));
    const names = [...new Set(faces.flatMap(({ name }) => name ?? []))];
    return (
      <button
        class="card"
        aria-label={fileName(path)}
        title={path ?? undefined}
        onClick={() => open(id)}
      >
        <MediaPicture class="face" id={id} size={320} time={theirs?.time} turns={turns} />
        {seconds !== null && <span class="badge">▶ {timeText(seconds)}</span>}
        <strong>{taken ? dateText(taken) : fileName(path)}</strong>
        <span class="hint">
          {theirs?.age_months !== undefined && `${ageText(theirs.age_months)} · `}
          {names.length > 0 ? names.join(", ") : counted(faces.length, "face")}
        </span>
      </button>
    );
  };
  const isFiltered = Object.values(filters).some(Boolean);
  return (
    <>
      <div class="bar">
        <h1>Photos and videos</h1>
        <button onClick={() => setAdjusting(true)}>Date or turn these…</button>
      </div>
      {adjusting && <AdjustAll filters={filters} onClose={() => setAdjusting(false)} />}
      <FilterBar
        filters={filters}
        onChange={(change) => {
          setFilters({ ...filters, ...change });
          remember("photos", { ...filters, ...change });
        }}
      />
      {(filters.from || filters.to) && <Undated filters={filters} />}
      <PagedGrid<Media>
        key={JSON.stringify(filters)}
        path="media"
        query={asked}
        list="media"
        width={156}
        height={(width) => width + 58}
        cell={card}
        heading={({ taken }) => <h2 class="month">{dateText(taken, "month")}</h2>}
        empty={
          <Empty title={isFiltered ? "No photo fits these filters" : "No photo has been scanned"} />
        }
      />
    </>
  );
}
