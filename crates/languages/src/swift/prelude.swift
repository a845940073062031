// The standard types and functions that values of workspace types flow through.

// An optional is erased to the type that it wraps, so every type has its methods.
protocol Any {
    func map<U>(_ transform: (Self) -> U) -> U
    func flatMap<U>(_ transform: (Self) -> U) -> U
}
protocol AnyObject {}
protocol Error {}
protocol LocalizedError: Error {}
protocol Equatable {}
protocol Hashable: Equatable {}
protocol Comparable: Equatable {}
protocol Encodable {}
protocol Decodable {}
protocol Codable: Encodable, Decodable {}
protocol Sendable {}
protocol CaseIterable {
    static var allCases: [Self] { get }
}
protocol StringProtocol {}
struct Void {}
struct Bool: Hashable, Codable, Sendable {}
struct Int: Hashable, Comparable, Codable, Sendable {}
struct Double: Hashable, Comparable, Codable, Sendable {}
struct Character: Hashable {}
struct String: StringProtocol, Collection<Character>, Hashable, Comparable, Codable, Sendable {}

protocol IteratorProtocol<Element> {
    func next() -> Element
}
protocol Sequence<Element> {
    var first: Element { get }
    var lazy: Self { get }
    func makeIterator() -> IteratorProtocol<Element>
    func forEach(_ body: (Element) -> Void)
    func map<T>(_ transform: (Element) -> T) -> [T]
    func compactMap<T>(_ transform: (Element) -> T) -> [T]
    func flatMap<T>(_ transform: (Element) -> [T]) -> [T]
    func filter(_ isIncluded: (Element) -> Bool) -> [Element]
    func reduce<T>(_ initial: T, _ next: (T, Element) -> T) -> T
    func reduce<T>(into initial: T, _ update: (T, Element) -> Void) -> T
    func first(where predicate: (Element) -> Bool) -> Element
    func last(where predicate: (Element) -> Bool) -> Element
    func firstIndex(where predicate: (Element) -> Bool) -> Int
    func contains(where predicate: (Element) -> Bool) -> Bool
    func allSatisfy(_ predicate: (Element) -> Bool) -> Bool
    func sorted(by precedes: (Element, Element) -> Bool = {}) -> [Element]
    func min(by precedes: (Element, Element) -> Bool = {}) -> Element
    func max(by precedes: (Element, Element) -> Bool = {}) -> Element
    func enumerated() -> [(offset: Int, element: Element)]
    func reversed() -> [Element]
    func prefix(_ count: Int) -> [Element]
    func suffix(_ count: Int) -> [Element]
    func dropFirst(_ count: Int = 1) -> [Element]
    func dropLast(_ count: Int = 1) -> [Element]
    func joined(separator: String = "") -> Element
}
protocol Collection<Element>: Sequence<Element> {
    var count: Int { get }
    var isEmpty: Bool { get }
    var last: Element { get }
    func randomElement() -> Element
}
struct Array<Element>: Collection<Element> {
    init(_ elements: Sequence<Element>) {}
    subscript(index: Int) -> Element {}
    func append(_ element: Element) {}
    func remove(at index: Int) -> Element {}
    func removeFirst() -> Element {}
    func removeLast() -> Element {}
    func removeAll(where predicate: (Element) -> Bool) {}
    func popLast() -> Element {}
}
struct Set<Element>: Collection<Element> {
    init(_ elements: Sequence<Element>) {}
    func insert(_ element: Element) {}
    func contains(_ element: Element) -> Bool {}
}
struct Dictionary<Key, Value>: Collection<(key: Key, value: Value)> {
    var keys: [Key]
    var values: [Value]
    subscript(key: Key) -> Value {}
    subscript(key: Key, default fallback: Value) -> Value {}
    func removeValue(forKey key: Key) -> Value {}
    func mapValues<T>(_ transform: (Value) -> T) -> [Key: T] {}
}
struct ArraySlice<Element>: Collection<Element> {}
struct AsyncStream<Element>: Sequence<Element> {}
struct AsyncThrowingStream<Element, Failure>: Sequence<Element> {}

enum Result<Success, Failure: Error> {
    case success(Success)
    case failure(Failure)
    init(catching body: () -> Success) {}
    func get() -> Success {}
    func map<T>(_ transform: (Success) -> T) -> Result<T, Failure> {}
    func flatMap<T>(_ transform: (Success) -> Result<T, Failure>) -> Result<T, Failure> {}
    func mapError<T>(_ transform: (Failure) -> T) -> Result<Success, T> {}
}
struct Task<Success, Failure> {
    var value: Success
    init(priority: Any = 0, operation: () -> Success) {}
}
class DispatchQueue {
    static var main: DispatchQueue
    static func global(qos: Any = 0) -> DispatchQueue {}
    func sync<T>(execute work: () -> T) -> T {}
}

func assert(_ condition: Bool, _ message: String = "") {}
func print(_ items: Any...) {}
func zip<A, B>(_ first: Sequence<A>, _ second: Sequence<B>) -> [(A, B)] {}
func type<T>(of value: T) -> T.Type {}
func min<T>(_ values: T...) -> T {}
func max<T>(_ values: T...) -> T {}
func XCTUnwrap<T>(_ value: T, _ message: String = "") -> T {}
