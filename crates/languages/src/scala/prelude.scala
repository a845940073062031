// The standard types that a workspace's values pass through.

class Any
class String
class Int
class Boolean

class Iterable[A](items: A*) {
  def apply(index: Int): A
  def head: A
  def last: A
  def get: A
  def next(): A
  def headOption: Option[A]
  def lastOption: Option[A]
  def tail: Iterable[A]
  def reverse: Iterable[A]
  def distinct: Iterable[A]
  def iterator: Iterable[A]
  def toList: Iterable[A]
  def toSeq: Iterable[A]
  def toSet: Iterable[A]
  def toVector: Iterable[A]
  def toArray: Iterable[A]
  def toOption: Iterable[A]
  def zipWithIndex: Iterable[(A, Int)]
  def getOrElse(default: Any): A
  def orElse(other: Any): Iterable[A]
  def take(count: Int): Iterable[A]
  def drop(count: Int): Iterable[A]
  def ++(other: Any): Iterable[A]
  def :+(item: Any): Iterable[A]
  def ::(item: Any): Iterable[A]
  def foreach(action: A => Any): Unit
  def map[B](convert: A => B): Iterable[B]
  def collect[B](convert: A => B): Iterable[B]
  def collectFirst[B](convert: A => B): Iterable[B]
  def flatMap[B](convert: A => Iterable[B]): Iterable[B]
  def filter(test: A => Boolean): Iterable[A]
  def filterNot(test: A => Boolean): Iterable[A]
  def takeWhile(test: A => Boolean): Iterable[A]
  def dropWhile(test: A => Boolean): Iterable[A]
  def find(test: A => Boolean): Iterable[A]
  def exists(test: A => Boolean): Boolean
  def forall(test: A => Boolean): Boolean
  def count(test: A => Boolean): Int
  def partition(test: A => Boolean): (Iterable[A], Iterable[A])
  def sortBy(key: A => Any): Iterable[A]
  def maxBy(key: A => Any): A
  def minBy(key: A => Any): A
  def groupBy[K](key: A => K): Map[K, Iterable[A]]
  def zip[B](other: Iterable[B]): Iterable[(A, B)]
  def foldLeft[B](initial: B)(combine: (B, A) => B): B
  def fold[B](empty: B)(convert: A => B): B
}

class Map[K, V] extends Iterable[(K, V)] {
  def apply(key: K): V
  def get(key: K): Iterable[V]
  def getOrElse(key: K, default: Any): V
  def getOrElseUpdate(key: K, default: Any): V
  def keys: Iterable[K]
  def values: Iterable[V]
}

type HashMap[K, V] = Map[K, V]
type Seq[A] = Iterable[A]
type IndexedSeq[A] = Iterable[A]
type List[A] = Iterable[A]
type Vector[A] = Iterable[A]
type Array[A] = Iterable[A]
type Set[A] = Iterable[A]
type Iterator[A] = Iterable[A]
type Buffer[A] = Iterable[A]
type ArrayBuffer[A] = Iterable[A]
type ListBuffer[A] = Iterable[A]
type Option[A] = Iterable[A]
type Some[A] = Iterable[A]
type Try[A] = Iterable[A]
type Future[A] = Iterable[A]
type Either[E, A] = Iterable[A]
