// The standard types and functions that values of workspace types flow through.

open class Any {
    // With bodies, or no interface would have a single abstract method.
    fun toString(): String {}
    fun hashCode(): Int {}
    fun equals(other: Any?): Boolean {}
}
class Unit
class Boolean
class Char
interface Comparable<T>
open class Number {
    fun toInt(): Int
    fun toLong(): Long
    fun toDouble(): Double
    fun toByte(): Byte
}
class Byte : Number()
class Short : Number()
class Int : Number(), Comparable<Int> {
    fun plus(other: Int): Int
    fun minus(other: Int): Int
    fun times(other: Int): Int
    fun div(other: Int): Int
}
class Long : Number(), Comparable<Long> {
    fun plus(other: Number): Long
    fun minus(other: Number): Long
    fun times(other: Number): Long
    fun div(other: Number): Long
}
class Float : Number()
class Double : Number()
class IntRange : Iterable<Int>
class ByteArray {
    val size: Int
}
interface CharSequence {
    val length: Int
    fun get(index: Int): Char
}
class String : CharSequence, Comparable<String> {
    fun plus(other: Any?): String
}
class StringBuilder : CharSequence {
    fun append(value: Any?): StringBuilder
}
open class Throwable {
    val message: String
    val cause: Throwable
}
open class Exception : Throwable()
open class RuntimeException : Exception()
open class IOException : Exception()
class KClass<T>
open class Enum<E> {
    val name: String
    val entries: List<E>
    fun values(): Array<E>
    fun valueOf(name: String): E
}
open class `data class`<A, B, C, D> {
    fun component1(): A
    fun component2(): B
    fun component3(): C
    fun component4(): D
}
object System
class Thread

fun CharSequence.trim(vararg chars: Any): String
fun CharSequence.substring(vararg range: Any): String
fun CharSequence.replace(vararg how: Any): String
fun CharSequence.lowercase(vararg locale: Any): String
fun CharSequence.uppercase(vararg locale: Any): String
fun CharSequence.removePrefix(prefix: Any): String
fun CharSequence.removeSuffix(suffix: Any): String
fun CharSequence.trimIndent(): String
fun CharSequence.trimMargin(): String
fun CharSequence.split(vararg delimiters: Any): List<String>
fun CharSequence.toByteArray(vararg charset: Any): ByteArray
fun buildString(block: StringBuilder.() -> Unit): String

fun <T, R> T.let(block: (T) -> R): R
fun <T, R> T.run(block: T.() -> R): R
fun <T, R> T.use(block: (T) -> R): R
fun <T> T.also(block: (T) -> Unit): T
fun <T> T.apply(block: T.() -> Unit): T
fun <T> T.takeIf(predicate: (T) -> Boolean): T
fun <T> T.takeUnless(predicate: (T) -> Boolean): T
fun <T> T.copy(vararg changes: Any): T
fun <A, B> A.to(that: B): Pair<A, B>
fun <R> Any.withLock(block: () -> R): R
fun <R> run(block: () -> R): R
fun <T, R> with(receiver: T, block: T.() -> R): R
fun <R> synchronized(lock: Any, block: () -> R): R
fun check(condition: Boolean, message: () -> Any = {})
fun require(condition: Boolean, message: () -> Any = {})
fun error(message: Any)
fun println(message: Any = "")
fun repeat(times: Int, action: (Int) -> Unit)
fun <T> requireNotNull(value: T, message: () -> Any = {}): T
fun <T> checkNotNull(value: T, message: () -> Any = {}): T
fun <T> assertFailsWith(block: () -> Unit): T
fun <T> lazy(mode: Any = 0, initializer: () -> T): Lazy<T>
fun <R> runCatching(block: () -> R): Result<R>
fun <R> runBlocking(context: Any = 0, block: () -> R): R
fun <R> withContext(context: Any, block: () -> R): R
fun <R> coroutineScope(block: () -> R): R
fun <R> async(context: Any = 0, block: () -> R): Deferred<R>

interface Lazy<T> {
    val value: T
}
interface Deferred<T> {
    fun await(): T
}
class Result<T> {
    fun getOrNull(): T
    fun getOrThrow(): T
    fun getOrElse(fallback: (Throwable) -> T): T
    fun <R> map(transform: (T) -> R): Result<R>
    fun onSuccess(action: (T) -> Unit): Result<T>
    fun onFailure(action: (Throwable) -> Unit): Result<T>
}
class Pair<A, B>(val first: A, val second: B) {
    fun component1(): A
    fun component2(): B
}
class IndexedValue<T>(val index: Int, val value: T) {
    fun component1(): Int
    fun component2(): T
}
open class Reference<T>(value: T) {
    fun get(): T
}
class WeakReference<T>(value: T) : Reference<T>(value)
class AtomicReference<T>(value: T) : Reference<T>(value)
class ThreadLocal<T> : Reference<T>
class Optional<T> : Reference<T>
interface Provider<T> : Reference<T>
interface Future<T> : Reference<T>

interface Iterator<T> {
    fun next(): T
}
interface MutableIterator<T> : Iterator<T>
interface Iterable<T> {
    fun iterator(): Iterator<T>
}
interface Collection<T> : Iterable<T> {
    val size: Int
}
interface List<T> : Collection<T> {
    fun get(index: Int): T
    fun subList(from: Int, to: Int): List<T>
}
interface MutableCollection<T> : Collection<T>
interface MutableList<T> : List<T>, MutableCollection<T> {
    fun removeAt(index: Int): T
    fun removeFirst(): T
    fun removeLast(): T
}
interface Set<T> : Collection<T>
interface MutableSet<T> : Set<T>, MutableCollection<T>
interface Queue<T> : MutableCollection<T> {
    fun peek(): T
    fun poll(vararg timeout: Any): T
    fun take(): T
}
interface Deque<T> : Queue<T>, MutableList<T>
interface BlockingQueue<T> : Queue<T>
class Array<T> : List<T>
class ArrayList<T> : MutableList<T>
class CopyOnWriteArrayList<T> : MutableList<T>
class LinkedList<T> : Deque<T>
class ArrayDeque<T> : Deque<T>
class ConcurrentLinkedQueue<T> : Queue<T>
class LinkedBlockingQueue<T> : BlockingQueue<T>
class HashSet<T> : MutableSet<T>
class LinkedHashSet<T> : MutableSet<T>
interface Sequence<T> : Iterable<T>
interface Flow<T> : Iterable<T> {
    fun collect(action: (T) -> Unit)
}
interface StateFlow<T> : Flow<T> {
    val value: T
}
class MutableStateFlow<T>(value: T) : StateFlow<T>

interface Map<K, V> : Iterable<Map.Entry<K, V>> {
    val keys: Set<K>
    val values: Collection<V>
    val entries: Set<Entry<K, V>>
    fun get(key: K): V
    fun getValue(key: K): V
    fun getOrPut(key: K, default: () -> V): V
    fun getOrDefault(key: K, default: V): V
    fun remove(key: K): V

    interface Entry<K, V> {
        val key: K
        val value: V
        fun component1(): K
        fun component2(): V
    }
}
interface MutableMap<K, V> : Map<K, V>
class HashMap<K, V> : MutableMap<K, V>
class LinkedHashMap<K, V> : MutableMap<K, V>
class TreeMap<K, V> : MutableMap<K, V>
class ConcurrentHashMap<K, V> : MutableMap<K, V>

fun <T> arrayOf(vararg elements: T): Array<T>
fun <T> arrayOfNulls(size: Int): Array<T>
fun <T> listOf(vararg elements: T): List<T>
fun <T> listOfNotNull(vararg elements: T): List<T>
fun <T> emptyList(): List<T>
fun <T> mutableListOf(vararg elements: T): MutableList<T>
fun <T> arrayListOf(vararg elements: T): ArrayList<T>
fun <T> buildList(block: MutableList<T>.() -> Unit): List<T>
fun <T> setOf(vararg elements: T): Set<T>
fun <T> mutableSetOf(vararg elements: T): MutableSet<T>
fun <T> sequenceOf(vararg elements: T): Sequence<T>
fun <K, V> mapOf(vararg pairs: Pair<K, V>): Map<K, V>
fun <K, V> mutableMapOf(vararg pairs: Pair<K, V>): MutableMap<K, V>

fun <T> Iterable<T>.forEach(action: (T) -> Unit)
fun <T> Iterable<T>.forEachIndexed(action: (Int, T) -> Unit)
fun <T> Iterable<T>.onEach(action: (T) -> Unit): List<T>
fun <T> Iterable<T>.withIndex(): List<IndexedValue<T>>
fun <T, R> Iterable<T>.map(transform: (T) -> R): List<R>
fun <T, R> Iterable<T>.mapNotNull(transform: (T) -> R): List<R>
fun <T, R> Iterable<T>.mapIndexed(transform: (Int, T) -> R): List<R>
fun <T, R> Iterable<T>.flatMap(transform: (T) -> Iterable<R>): List<R>
fun <T, R> Iterable<T>.fold(initial: R, operation: (R, T) -> R): R
fun <T, R> Iterable<T>.firstNotNullOfOrNull(transform: (T) -> R): R
fun <T, K> Iterable<T>.groupBy(key: (T) -> K): Map<K, List<T>>
fun <T, K> Iterable<T>.associateBy(key: (T) -> K): Map<K, T>
fun <T, V> Iterable<T>.associateWith(value: (T) -> V): Map<T, V>
fun <T, K, V> Iterable<T>.associate(transform: (T) -> Pair<K, V>): Map<K, V>
fun <R> Iterable<*>.filterIsInstance(): List<R>
fun <T> Iterable<T>.filter(predicate: (T) -> Boolean): List<T>
fun <T> Iterable<T>.filterNot(predicate: (T) -> Boolean): List<T>
fun <T> Iterable<T>.filterNotNull(): List<T>
fun <T> Iterable<T>.takeWhile(predicate: (T) -> Boolean): List<T>
fun <T> Iterable<T>.sortedBy(key: (T) -> Any): List<T>
fun <T> Iterable<T>.sortedByDescending(key: (T) -> Any): List<T>
fun <T> Iterable<T>.sortedWith(comparator: Any): List<T>
fun <T> Iterable<T>.distinctBy(key: (T) -> Any): List<T>
fun <T> Iterable<T>.sorted(): List<T>
fun <T> Iterable<T>.distinct(): List<T>
fun <T> Iterable<T>.reversed(): List<T>
fun <T> Iterable<T>.take(count: Int): List<T>
fun <T> Iterable<T>.drop(count: Int): List<T>
fun <T> Iterable<T>.plus(more: Any): List<T>
fun <T> Iterable<T>.minus(less: Any): List<T>
fun <T> Iterable<T>.orEmpty(): List<T>
fun <T> Iterable<T>.toList(): List<T>
fun <T> Iterable<T>.toMutableList(): MutableList<T>
fun <T> Iterable<T>.toSet(): Set<T>
fun <T> Iterable<T>.toTypedArray(): Array<T>
fun <T> Iterable<T>.asSequence(): Sequence<T>
fun <T> Iterable<T>.first(predicate: (T) -> Boolean = {}): T
fun <T> Iterable<T>.firstOrNull(predicate: (T) -> Boolean = {}): T
fun <T> Iterable<T>.last(predicate: (T) -> Boolean = {}): T
fun <T> Iterable<T>.lastOrNull(predicate: (T) -> Boolean = {}): T
fun <T> Iterable<T>.single(predicate: (T) -> Boolean = {}): T
fun <T> Iterable<T>.singleOrNull(predicate: (T) -> Boolean = {}): T
fun <T> Iterable<T>.find(predicate: (T) -> Boolean): T
fun <T> Iterable<T>.getOrNull(index: Int): T
fun <T> Iterable<T>.maxByOrNull(key: (T) -> Any): T
fun <T> Iterable<T>.minByOrNull(key: (T) -> Any): T
fun <T> Iterable<T>.any(predicate: (T) -> Boolean = {}): Boolean
fun <T> Iterable<T>.all(predicate: (T) -> Boolean): Boolean
fun <T> Iterable<T>.none(predicate: (T) -> Boolean = {}): Boolean
fun <T> Iterable<T>.count(predicate: (T) -> Boolean = {}): Int
fun <T> Iterable<T>.indexOfFirst(predicate: (T) -> Boolean): Int
fun <T> Iterable<T>.removeAll(predicate: (T) -> Boolean): Boolean
fun <T, R> Iterable<T>.sumOf(selector: (T) -> R): R
fun <T> Iterable<T>.joinToString(separator: Any = "", prefix: Any = "", postfix: Any = "", transform: (T) -> Any = {}): String
