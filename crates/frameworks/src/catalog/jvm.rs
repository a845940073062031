//! Spring, JAX-RS, Ktor, and Android's delegates.

use hir_lite::EdgeKind;
use hir_lite::wiring::Guard;

use crate::framework::{Framework, Sign};
use crate::rules::{
    Callable, Controllers, CustomFile, Emits, Key, Listens, Markup, Renders, Routers, Scoping,
};
use crate::scan::{Channel, Phase, Router, Says, Scan};
use crate::source::Expr;

pub(super) const ALL: &[&Framework] = &[&SPRING, &JAX_RS, &KTOR, &ANDROID];

const EVENTS: Channel = Channel { kind: EdgeKind::Event, name: "application" };
const SPRING: Framework = Framework {
    name: "Spring",
    language: "java",
    signs: &[Sign::Source("import org.springframework")],
    rules: &[
        &Controllers {
            marks: &["@Controller", "@RestController", "@RequestMapping"],
            verb: ("", "Mapping"),
            paths: &["RequestMapping"],
            guards: &["PreAuthorize", "Secured", "RolesAllowed"],
            absolute: &[],
        },
        &CustomFile {
            phase: Phase::Routes,
            marks: &["@ModelAttribute", "@InitBinder"],
            root: preparations,
        },
        &Listens {
            channel: EVENTS,
            names: &["EventListener", "TransactionalEventListener"],
            marks: &["EventListener"],
            key: Key::Type,
        },
        &Emits { channel: EVENTS, calls: &["publishEvent("], key: Key::Type },
        &Renders { marks: &["@Controller"], calls: &["return", "ModelAndView"] },
        &Markup { endings: &[".html", ".jsp", ".ftl"], callable: Callable::Unique },
    ],
    prelude: "
interface CrudRepository<T, ID> {
    Optional<T> findById(ID id);
    List<T> findAll();
    T save(T entity);
}
interface JpaRepository<T, ID> extends CrudRepository<T, ID> {
    T getReferenceById(ID id);
    T saveAndFlush(T entity);
}
interface ListCrudRepository<T, ID> extends CrudRepository<T, ID> {}
interface MongoRepository<T, ID> extends CrudRepository<T, ID> {}
interface Page<T> extends Iterable<T> {
    List<T> getContent();
}
",
};

const JAX_RS: Framework = Framework {
    name: "JAX-RS",
    language: "java",
    signs: &[Sign::Source("jakarta.ws.rs"), Sign::Source("javax.ws.rs")],
    rules: &[&Controllers {
        marks: &["@Path("],
        verb: ("", ""),
        paths: &["Path"],
        guards: &["RolesAllowed"],
        absolute: &[],
    }],
    ..Framework::BLANK
};

const KTOR: Framework = Framework {
    name: "Ktor",
    language: "kotlin",
    signs: &[Sign::Source("io.ktor.server.routing")],
    rules: &[&Routers {
        marks: &["io.ktor.server"],
        groups: &["routing", "route", "authenticate"],
        guards: &["authenticate"],
        scoping: Scoping::Blocks,
        ..Routers::BLANK
    }],
    ..Framework::BLANK
};

const ANDROID: Framework = Framework {
    name: "Android",
    language: "kotlin",
    signs: &[Sign::Source("import androidx"), Sign::Source("import org.koin")],
    prelude: "
fun <T> viewModels(): Lazy<T>
fun <T> activityViewModels(): Lazy<T>
fun <T> inject(): Lazy<T>
fun <T> hiltViewModel(): T
",
    ..Framework::BLANK
};

/// Spring runs these methods of a controller before each of its handlers.
fn preparations(scan: &mut Scan<'_>, root: Expr<'_>) {
    let attributes = root.descendants().filter(|it| it.is_attribute());
    for attribute in attributes.filter(|it| ["ModelAttribute", "InitBinder"].contains(&it.name())) {
        let method = attribute.owner();
        let is_of_parameter = attribute.offset() > method.span(scan.db).name.start;
        if let Some(controller) = method.parent().filter(|_| !is_of_parameter) {
            let guard = Guard { text: method.text.to_string(), def: Some(method.def()) };
            let says = Says::Guard { guard, prefix: String::new(), only_later: false };
            scan.say(Router::Def(controller.def()), says);
        }
    }
}
