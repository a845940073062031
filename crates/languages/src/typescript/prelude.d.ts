// The built-in and library types that a project's own types flow through.
// `$element`, `$indexed` and `$awaited` stand for iteration, a subscript and `await`.
// `$keyed` stands for every member that is not declared.

type Partial<T> = T;
type Required<T> = T;
type Readonly<T> = T;
type NonNullable<T> = T;
type Pick<T, K> = T;
type Omit<T, K> = T;
type Exclude<T, U> = T;
type Extract<T, U> = T;

interface Number {
  toString(): String;
}
interface Boolean {}
interface RegExp {}
interface String {
  split(): String[];
  trim(): String;
  slice(): String;
  substring(): String;
  replace(): String;
  toLowerCase(): String;
  toUpperCase(): String;
}

interface Record<K, V> {
  $indexed: V;
  $keyed: V;
}

interface Iterable<T> {
  $element: T;
  next(): { value: T };
}
type Iterator<T> = Iterable<T>;
type IterableIterator<T> = Iterable<T>;
type AsyncIterable<T> = Iterable<T>;
type AsyncIterableIterator<T> = Iterable<T>;
type Generator<T> = Iterable<T>;
type AsyncGenerator<T> = Iterable<T>;

declare class Array<T> extends Iterable<T> {
  $indexed: T;
  static from<U>(items: Iterable<U>): U[];
  push(): Number;
  includes(): Boolean;
  indexOf(): Number;
  at(): T;
  pop(): T;
  shift(): T;
  slice(): T[];
  splice(): T[];
  concat(): T[];
  reverse(): T[];
  toReversed(): T[];
  join(): String;
  values(): Iterable<T>;
  entries(): Iterable<[Number, T]>;
  sort(order: (a: T, b: T) => Number): T[];
  toSorted(order: (a: T, b: T) => Number): T[];
  filter(test: (item: T) => Boolean): T[];
  find(test: (item: T) => Boolean): T;
  findLast(test: (item: T) => Boolean): T;
  findIndex(test: (item: T) => Boolean): Number;
  findLastIndex(test: (item: T) => Boolean): Number;
  some(test: (item: T) => Boolean): Boolean;
  every(test: (item: T) => Boolean): Boolean;
  forEach(visit: (item: T) => void): void;
  map<U>(change: (item: T) => U): U[];
  flatMap<U>(change: (item: T) => U[]): U[];
  reduce<U>(fold: (total: U, item: T) => void, initial: U): U;
}
type ReadonlyArray<T> = Array<T>;
type ArrayLike<T> = Array<T>;

declare class Set<T> extends Iterable<T> {
  constructor(items?: Iterable<T>);
  add(): this;
  has(): Boolean;
  delete(): Boolean;
  keys(): Iterable<T>;
  values(): Iterable<T>;
  forEach(visit: (item: T) => void): void;
}
type ReadonlySet<T> = Set<T>;

declare class Map<K, V> extends Iterable<[K, V]> {
  get(key: K): V;
  set(): this;
  keys(): Iterable<K>;
  values(): Iterable<V>;
  entries(): Iterable<[K, V]>;
  forEach(visit: (value: V, key: K) => void): void;
}
declare class WeakMap<K, V> extends Map<K, V> {}
type ReadonlyMap<K, V> = Map<K, V>;

declare class WeakRef<T> {
  constructor(target: T);
  deref(): T;
}

declare class Promise<T> {
  $awaited: T;
  static resolve<U>(value: U): Promise<U>;
  static all<U>(promises: Iterable<Promise<U>>): Promise<U[]>;
  static race<U>(promises: Iterable<Promise<U>>): Promise<U>;
  then<U>(next: (value: T) => U): Promise<U["$awaited"] | U>;
  catch(): Promise<T>;
  finally(): Promise<T>;
}
type PromiseLike<T> = Promise<T>;

declare class Object {
  static freeze<T>(object: T): T;
  static seal<T>(object: T): T;
  static assign<T, U>(target: T, source: U): T & U;
  static keys(): String[];
  static values<T>(object: Record<String, T>): T[];
  static entries<T>(object: Record<String, T>): [String, T][];
}

// React.
interface RefObject<T> {
  current: T;
}
type MutableRefObject<T> = RefObject<T>;
type PropsWithChildren<P> = P;
type FC<P> = (props: P) => void;
type FunctionComponent<P> = FC<P>;
interface Context<T> {
  $provided: T;
}
declare class Component<P, S> {
  props: P;
  state: S;
}
declare class PureComponent<P, S> extends Component<P, S> {}
declare function createContext<T>(initial: T): Context<T>;
declare function useContext<T>(context: Context<T>): T;
declare function createRef<T>(): RefObject<T>;
declare function useRef<T>(initial: T): RefObject<T>;
declare function useMemo<T>(compute: () => T): T;
declare function useState<T>(initial: T): [T, (value: T) => void];

// Vue and Pinia.
interface Ref<T> {
  value: T;
}
type ShallowRef<T> = Ref<T>;
type ComputedRef<T> = Ref<T>;
declare function ref<T>(initial: T): Ref<T>;
declare function shallowRef<T>(initial: T): Ref<T>;
declare function computed<T>(compute: () => T): Ref<T>;
declare function reactive<T>(object: T): T;
declare function defineProps<T>(): T;
declare function withDefaults<T>(props: T): T;
declare function defineComponent<T>(options: T): T;
declare function defineStore<T, U>(id: String, setup: (() => T) | U): () => T | U;

// Svelte.
declare function $state<T>(initial: T): T;
declare function $derived<T>(value: T): T;

// Angular.
declare function inject<T>(token: new () => T): T;
