// The timeline: every photo and video, the newest first.

import type { ComponentChild } from "preact";
import { useState } from "preact/hooks";
import { address, get } from "../api";
import { useData } from "../hooks";
import { openViewer, remember } from "../navigation";
import { PagedGrid } from "../parts/grid";
import { NameField } from "../parts/name_field";
import { Empty } from "../parts/states";
import { keyed, type Shown } from "../store";
import { counted, dateText, fileName, timeText } from "../text";
import type { Folder, Media } from "../types";

// Several names stand on lines of their own, as no name has a line break in it.
type Filters = Record<"with" | "without" | "from" | "to" | "folder", string>;

function NameList({
  label,
  names,
  onChange,
}: {
  label: string;
  names: string;
  onChange: (names: string) => void;
}): ComponentChild {
  const list = names.split("\n").filter(Boolean);
  return (
    <div class="bar start">
      <NameField
        label={label}
        subject={list.length}
        onName={(name) => (onChange([...list, name].join("\n")), true)}
      />
      {list.map((name) => (
        <button
          key={name}
          class="chip"
          onClick={() => onChange(list.filter((one) => one !== name).join("\n"))}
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
  const { data } = useData<{ folders: Folder[] }>("library");
  return (
    <div class="bar start filters">
      <NameList
        label="With…"
        names={filters.with}
        onChange={(names) => onChange({ with: names })}
      />
      <NameList
        label="Without…"
        names={filters.without}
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
      <input
        aria-label="In folder"
        placeholder="In folder…"
        list="folders"
        value={filters.folder}
        onChange={(event) => onChange({ folder: event.currentTarget.value })}
      />
      <datalist id="folders">
        {data?.folders.map(({ path }) => (
          <option key={path} value={path} />
        ))}
      </datalist>
    </div>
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
  const asked = { ...filters, newest_first: 1 };
  const at = async (offset: number): Promise<Shown | undefined> => {
    const [media] = (
      await get<{ media: Media[] }>(address("media", { ...asked, offset, limit: 1 }))
    ).media;
    return media && { media: media.id };
  };
  const card = (
    { id, path, seconds, taken, faces }: Media,
    index: number,
    count: number,
  ): ComponentChild => {
    const names = [...new Set(faces.flatMap(({ name }) => name ?? []))];
    return (
      <button
        class="card"
        aria-label={fileName(path)}
        title={path ?? undefined}
        onClick={() => openViewer({ media: id }, { index, count, at })}
      >
        <img
          key={id}
          class="face"
          loading="lazy"
          src={keyed(`media/${id}/picture`, { size: 320 })}
          alt=""
        />
        {seconds !== null && <span class="badge">▶ {timeText(seconds)}</span>}
        <strong>{taken ? dateText(taken) : fileName(path)}</strong>
        <span class="hint">
          {names.length > 0 ? names.join(", ") : counted(faces.length, "face")}
        </span>
      </button>
    );
  };
  const isFiltered = Object.values(filters).some(Boolean);
  return (
    <>
      <h1>Photos and videos</h1>
      <FilterBar
        filters={filters}
        onChange={(change) => {
          setFilters({ ...filters, ...change });
          remember("photos", { ...filters, ...change });
        }}
      />
      <PagedGrid<Media>
        key={JSON.stringify(filters)}
        path="media"
        query={asked}
        list="media"
        width={156}
        height={(width) => width + 58}
        cell={card}
        heading={({ taken }) => (
          <h2 class="month">{dateText(taken, { month: "long", year: "numeric" })}</h2>
        )}
        empty={
          <Empty title={isFiltered ? "No photo fits these filters" : "No photo has been scanned"} />
        }
      />
    </>
  );
}
