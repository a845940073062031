// The standard types, and Flutter's, that a workspace's values pass through.

abstract class Iterable<E> {
  E $element;
  E first;
  E last;
  E single;
  E firstOrNull;
  Iterable<E> reversed;
  E elementAt(int index);
  E firstWhere(bool Function(E) test);
  E lastWhere(bool Function(E) test);
  E singleWhere(bool Function(E) test);
  bool any(bool Function(E) test);
  bool every(bool Function(E) test);
  void forEach(void Function(E) action);
  Iterable<T> map<T>(T Function(E) convert);
  Iterable<T> expand<T>(Iterable<T> Function(E) convert);
  Iterable<E> where(bool Function(E) test);
  Iterable<T> whereType<T>();
  Iterable<T> cast<T>();
  Iterable<E> skip(int count);
  Iterable<E> take(int count);
  T fold<T>(T initial, T Function(T, E) combine);
  List<E> toList();
  Set<E> toSet();
}

abstract class List<E> extends Iterable<E> {
  E operator [](int index);
  void add(E value);
  E removeAt(int index);
  E removeLast();
  void removeWhere(bool Function(E) test);
  int indexWhere(bool Function(E) test);
  void sort(int Function(E, E) compare);
  List<E> sublist(int start);
}

abstract class Set<E> extends List<E> {}

abstract class Queue<E> extends List<E> {
  E removeFirst();
}

abstract class MapEntry<K, V> {
  K key;
  V value;
}

abstract class Map<K, V> {
  Iterable<K> keys;
  Iterable<V> values;
  Iterable<MapEntry<K, V>> entries;
  V operator [](K key);
  V remove(K key);
  V putIfAbsent(K key, V Function() create);
  void forEach(void Function(K, V) action);
}

abstract class Future<T> {
  T $awaited;
  Future<R> then<R>(R Function(T) next);
  Future<T> timeout(Duration limit);
  Future<T> whenComplete(void Function() action);
}

typedef FutureOr<T> = Future<T>;

abstract class Stream<T> {
  T $element;
  Future<T> first;
  void listen(void Function(T) onData);
  Stream<R> map<R>(R Function(T) convert);
  Stream<T> where(bool Function(T) test);
}

abstract class Completer<T> {
  Future<T> future;
}

abstract class State<T> {
  T widget;
  BuildContext context;
}

abstract class ValueNotifier<T> {
  T value;
}

abstract class GlobalKey<T> {
  T currentState;
}

abstract class BuildContext {
  T read<T>();
  T watch<T>();
  T dependOnInheritedWidgetOfExactType<T>();
  T findAncestorStateOfType<T>();
}

abstract class Provider {
  static T of<T>(BuildContext context) {}
}

typedef BlocProvider = Provider;
