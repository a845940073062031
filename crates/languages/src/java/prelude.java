// The standard types that values of workspace types flow through, and that overloads tell apart.

class Object {
    // With bodies, or no interface would have a single abstract method.
    String toString() {}
    int hashCode() {}
    boolean equals(Object other) {}
    Class<?> getClass() {}
}
class Class<T> {
    T cast(Object value);
    T newInstance();
    String getName();
    String getSimpleName();
}
class Enum<E> implements Comparable<E> {
    static E[] values();
    static E valueOf(String name);
    String name();
    int ordinal();
}
interface Comparable<T> {}
interface Serializable {}
interface Appendable {}
class Void {}
class System {}
class Thread {}
class Math {
    static <T> T min(T first, T second);
    static <T> T max(T first, T second);
}
class Boolean implements Serializable {}
class Number implements Serializable {}
// Each number extends the one that it widens to, so the narrowest overload is the nearest.
class Double extends Number implements Comparable<Double> {}
class Float extends Double {}
class Long extends Float {}
class Integer extends Long {
    static int parseInt(String text, int... radix);
}
class Short extends Integer {}
class Byte extends Short {}
class Character extends Integer {}

interface CharSequence {
    int length();
    char charAt(int index);
    boolean isEmpty();
}
class String implements CharSequence, Comparable<String>, Serializable {
    static String valueOf(Object... value);
    static String format(Object... parts);
    static String join(Object... parts);
    String substring(int... range);
    String trim();
    String strip();
    String toLowerCase(Object... locale);
    String toUpperCase(Object... locale);
    String replace(Object from, Object to);
    String replaceAll(String from, String to);
    String replaceFirst(String from, String to);
    String concat(String other);
    String[] split(Object... how);
    char[] toCharArray();
    byte[] getBytes(Object... charset);
    int indexOf(Object... what);
    int lastIndexOf(Object... what);
    int codePointAt(int index);
    boolean contains(Object part);
    boolean startsWith(Object... prefix);
    boolean endsWith(String suffix);
    boolean equalsIgnoreCase(String other);
}
class StringBuilder implements CharSequence, Appendable {
    StringBuilder append(Object... value);
}
class Throwable {
    String getMessage();
    Throwable getCause();
}
class Exception extends Throwable {}
class RuntimeException extends Exception {}
class IOException extends Exception {}
class File {
    Path toPath();
    String getName();
    String getAbsolutePath();
}
interface Path {
    File toFile();
}

interface Runnable { void run(); }
interface Callable<V> { V call(); }
interface Supplier<T> { T get(); }
interface Provider<T> { T get(); }
interface Consumer<T> { void accept(T value); }
interface BiConsumer<T, U> { void accept(T first, U second); }
interface Function<T, R> { R apply(T value); }
interface BiFunction<T, U, R> { R apply(T first, U second); }
interface UnaryOperator<T> extends Function<T, T> {}
interface Predicate<T> { boolean test(T value); }
interface Comparator<T> { int compare(T first, T second); }

class Objects {
    static <T> T requireNonNull(T value, Object... message);
}
class Optional<T> {
    static <T> Optional<T> of(T value);
    static <T> Optional<T> ofNullable(T value);
    T get();
    T orElse(T other);
    T orElseGet(Supplier<T> other);
    T orElseThrow(Object... failure);
    Optional<T> filter(Predicate<T> test);
    <R> Optional<R> map(Function<T, R> transform);
    <R> Optional<R> flatMap(Function<T, Optional<R>> transform);
    void ifPresent(Consumer<T> action);
    Stream<T> stream();
}
class Reference<T> { T get(); }
class WeakReference<T> extends Reference<T> {}
class SoftReference<T> extends Reference<T> {}
class AtomicReference<T> extends Reference<T> {}
class ThreadLocal<T> extends Reference<T> {}
interface Future<T> { T get(Object... timeout); }
class CompletableFuture<T> implements Future<T> {
    static <T> CompletableFuture<T> supplyAsync(Supplier<T> work, Object... executor);
    T join();
    <R> CompletableFuture<R> thenApply(Function<T, R> transform);
    <R> CompletableFuture<R> thenCompose(Function<T, CompletableFuture<R>> next);
    CompletableFuture<Void> thenAccept(Consumer<T> action);
    CompletableFuture<T> whenComplete(BiConsumer<T, Throwable> action);
}

interface Iterator<T> {
    boolean hasNext();
    T next();
}
interface ListIterator<T> extends Iterator<T> { T previous(); }
interface Iterable<T> {
    Iterator<T> iterator();
    void forEach(Consumer<T> action);
}
class Array<T> {
    int length;
    Iterator<T> iterator();
}
interface Collection<T> extends Iterable<T> {
    int size();
    boolean isEmpty();
    boolean add(T element);
    boolean contains(Object element);
    boolean removeIf(Predicate<T> test);
    <A> A toArray(A array);
    Stream<T> stream();
    Stream<T> parallelStream();
}
interface List<T> extends Collection<T> {
    static <T> List<T> of(T... elements);
    static <T> List<T> copyOf(Collection<T> elements);
    T get(int index);
    T set(int index, T element);
    T remove(int index);
    T getFirst();
    T getLast();
    int indexOf(Object element);
    List<T> subList(int from, int to);
    ListIterator<T> listIterator(int... start);
    void sort(Comparator<T> order);
}
interface Set<T> extends Collection<T> {
    static <T> Set<T> of(T... elements);
}
interface Queue<T> extends Collection<T> {
    T peek();
    T poll(Object... timeout);
    T remove();
    T take();
}
interface Deque<T> extends Queue<T> {
    T pop();
    T getFirst();
    T getLast();
    T peekFirst();
    T peekLast();
    T pollFirst();
    T pollLast();
    T removeFirst();
    T removeLast();
}
interface BlockingQueue<T> extends Queue<T> {}
class AbstractList<T> implements List<T> {}
class AbstractSet<T> implements Set<T> {}
class ArrayList<T> extends AbstractList<T> { ArrayList(Collection<T> elements) {} }
class CopyOnWriteArrayList<T> implements List<T> {}
class ImmutableList<T> implements List<T> {}
class LinkedList<T> implements List<T>, Deque<T> {}
class Stack<T> implements List<T>, Deque<T> {}
class ArrayDeque<T> implements Deque<T> {}
class PriorityQueue<T> implements Queue<T> {}
class HashSet<T> extends AbstractSet<T> { HashSet(Collection<T> elements) {} }
class LinkedHashSet<T> extends HashSet<T> {}
class TreeSet<T> extends AbstractSet<T> {}
class ImmutableSet<T> implements Set<T> {}

interface Map<K, V> {
    V get(Object key);
    V getOrDefault(Object key, V fallback);
    V put(K key, V value);
    V putIfAbsent(K key, V value);
    V computeIfAbsent(K key, Function<K, V> compute);
    V remove(Object key);
    int size();
    Set<K> keySet();
    Collection<V> values();
    Set<Entry<K, V>> entrySet();
    void forEach(BiConsumer<K, V> action);

    interface Entry<K, V> {
        K getKey();
        V getValue();
    }
}
interface Entry<K, V> extends Map.Entry<K, V> {}
interface ConcurrentMap<K, V> extends Map<K, V> {}
interface SortedMap<K, V> extends Map<K, V> {}
class AbstractMap<K, V> implements Map<K, V> {}
class HashMap<K, V> extends AbstractMap<K, V> {}
class LinkedHashMap<K, V> extends HashMap<K, V> {}
class IdentityHashMap<K, V> extends AbstractMap<K, V> {}
class EnumMap<K, V> extends AbstractMap<K, V> {}
class TreeMap<K, V> implements SortedMap<K, V> {}
class ConcurrentHashMap<K, V> implements ConcurrentMap<K, V> {}
class ImmutableMap<K, V> implements Map<K, V> {}

class Arrays {
    static <T> List<T> asList(T[] elements);
    static <T> List<T> asList(T... elements);
    static <T> Stream<T> stream(T[] elements);
    static <A> A copyOf(A array, int length);
}
class Collections {
    static <T> List<T> singletonList(T element);
    static <T> List<T> unmodifiableList(List<T> list);
    static <T> Set<T> unmodifiableSet(Set<T> set);
    static <T> void sort(List<T> list, Comparator<T> order);
}
interface Stream<T> {
    static <T> Stream<T> of(T... elements);
    Stream<T> filter(Predicate<T> test);
    Stream<T> peek(Consumer<T> action);
    Stream<T> sorted(Comparator<T>... order);
    Stream<T> distinct();
    Stream<T> limit(long count);
    Stream<T> skip(long count);
    <R> Stream<R> map(Function<T, R> transform);
    <R> Stream<R> flatMap(Function<T, Stream<R>> transform);
    Stream<Integer> mapToInt(Function<T, Integer> transform);
    Stream<Long> mapToLong(Function<T, Long> transform);
    void forEach(Consumer<T> action);
    boolean anyMatch(Predicate<T> test);
    boolean allMatch(Predicate<T> test);
    boolean noneMatch(Predicate<T> test);
    Optional<T> findFirst();
    Optional<T> findAny();
    Optional<T> min(Comparator<T> order);
    Optional<T> max(Comparator<T> order);
    List<T> toList();
    Iterator<T> iterator();
    // First, so that a collector which is not known gives no list.
    <R> R collect(Object collector);
    List<T> collect(ListCollector collector);
    Set<T> collect(SetCollector collector);
}
// A collector's element type comes from the stream, so each kind of result has a type of its own.
class ListCollector {}
class SetCollector {}
class Collectors {
    static ListCollector toList();
    static ListCollector toUnmodifiableList();
    static SetCollector toSet();
    static SetCollector toUnmodifiableSet();
}
