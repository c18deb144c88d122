#include "checkers/calls/Calls.h"

#include "frontend/calls/callgraph.h"

#include "clang/AST/DeclObjC.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/ExprObjC.h"
#include "clang/AST/RecursiveASTVisitor.h"

using namespace clang;

namespace structdb {
namespace {

class CallCollector : public RecursiveASTVisitor<CallCollector> {
public:
  CallCollector(ASTContext &Ctx, Naming &Names, structdb_callgraph &Graph)
      : Ctx(Ctx), Names(Names), Graph(Graph) {}

  static bool shouldVisitTemplateInstantiations() { return true; }
  static bool shouldWalkTypesOfTypeLocs() { return false; }

  bool TraverseDecl(Decl *Declaration) {
    if (!Declaration)
      return true;
    bool IsScope = isa<TranslationUnitDecl, NamespaceDecl, LinkageSpecDecl>(Declaration);
    if (!IsScope && !Names.isOwn(Declaration))
      return true;
    return RecursiveASTVisitor::TraverseDecl(Declaration);
  }

  bool VisitFunctionDecl(const FunctionDecl *Function) {
    if (!Function->doesThisDeclarationHaveABody() || Function->isDependentContext() ||
        Function->isImplicit())
      return true;
    define(Function);
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
      for (const CXXCtorInitializer *Initializer : Constructor->inits())
        walk(Initializer->getInit(), /*Written=*/false);
    return true;
  }

  bool VisitObjCMethodDecl(const ObjCMethodDecl *Method) {
    if (Method->hasBody() && !Method->isImplicit())
      define(Method);
    return true;
  }

private:
  std::string label(const NamedDecl *Function);
  std::string identity(const NamedDecl *Function);
  structdb_function *node(const NamedDecl *Function);
  void define(const NamedDecl *Function);
  void call(const NamedDecl *Callee);
  void noteCall(const Stmt *Statement);
  void destroy(QualType Type);
  void noteUse(QualType Type, bool Written);
  void walk(const Stmt *Statement, bool Written);

  ASTContext &Ctx;
  Naming &Names;
  structdb_callgraph &Graph;
  structdb_function *Caller = nullptr;
};

} // namespace

std::string CallCollector::label(const NamedDecl *Function) {
  const auto *Method = dyn_cast<ObjCMethodDecl>(Function);
  if (!Method)
    return Names.qualified(Function);
  const ObjCInterfaceDecl *Class = Method->getClassInterface();
  const NamedDecl *Owner = Class ? Class : cast<NamedDecl>(Method->getDeclContext());
  return (Method->isInstanceMethod() ? "-[" : "+[") + Owner->getNameAsString() + " " +
         Method->getSelector().getAsString() + "]";
}

// The same in every unit for one function, and different for overloads and for statics.
std::string CallCollector::identity(const NamedDecl *Function) {
  std::string Id = label(Function);
  const auto *Plain = dyn_cast<FunctionDecl>(Function);
  if (!Plain)
    return Id;
  if (Ctx.getLangOpts().CPlusPlus && !Plain->isExternC() && !Plain->isMain()) {
    std::string Parameters;
    for (const ParmVarDecl *Parameter : Plain->parameters())
      Parameters += (Parameters.empty() ? "" : ", ") +
                    Names.spell(Parameter->getType().getCanonicalType().getUnqualifiedType());
    const auto *Method = dyn_cast<CXXMethodDecl>(Plain);
    Id += "(" + Parameters + (Method && Method->isConst() ? ") const" : ")");
  }
  if (Plain->isExternallyVisible() && !Plain->isMain())
    return Id;
  const FunctionDecl *Definition = Plain->getDefinition();
  return Names.file((Definition ? Definition : Plain)->getLocation()) + ":" + Id;
}

structdb_function *CallCollector::node(const NamedDecl *Function) {
  return structdb_callgraph_function(&Graph, identity(Function).c_str(), label(Function).c_str());
}

void CallCollector::define(const NamedDecl *Function) {
  Caller = node(Function);
  structdb_function_define(Caller, Names.file(Function->getLocation()).c_str());
  walk(Function->getBody(), /*Written=*/false);
}

// What the compiler wrote itself. A lambda's body counts as part of the function that holds it.
static bool isGenerated(const FunctionDecl *Function) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Function);
  if (Method && (Method->isImplicit() || Method->getParent()->isLambda()))
    return true;
  return Function->isImplicit() && (Function->getBuiltinID() || Function->isOverloadedOperator());
}

void CallCollector::call(const NamedDecl *Callee) {
  if (!Callee)
    return;
  const auto *Function = dyn_cast<FunctionDecl>(Callee);
  if (Function && Function->getDefinition())
    Callee = Function->getDefinition();
  bool Generated = Function && isGenerated(cast<FunctionDecl>(Callee));
  if (Names.isOwn(Callee) && !Generated)
    structdb_function_add_call(Caller, node(Callee));
}

void CallCollector::noteCall(const Stmt *Statement) {
  if (const auto *Call = dyn_cast<CallExpr>(Statement)) {
    if (Call->getDirectCallee())
      call(Call->getDirectCallee());
    else if (!isa<CXXPseudoDestructorExpr>(Call->getCallee()->IgnoreParens()))
      Caller->indirect = true;
  } else if (const auto *Construct = dyn_cast<CXXConstructExpr>(Statement)) {
    call(Construct->getConstructor());
  } else if (const auto *Temporary = dyn_cast<CXXBindTemporaryExpr>(Statement)) {
    call(Temporary->getTemporary()->getDestructor());
  } else if (const auto *Delete = dyn_cast<CXXDeleteExpr>(Statement)) {
    destroy(Delete->getDestroyedType());
  } else if (const auto *Message = dyn_cast<ObjCMessageExpr>(Statement)) {
    if (Message->getMethodDecl())
      call(Message->getMethodDecl());
    else
      Caller->indirect = true;
  } else if (const auto *Locals = dyn_cast<DeclStmt>(Statement)) {
    for (const Decl *Local : Locals->decls()) {
      const auto *Variable = dyn_cast<VarDecl>(Local);
      if (Variable && Variable->hasLocalStorage())
        destroy(Variable->getType());
    }
  }
}

void CallCollector::destroy(QualType Type) {
  const CXXRecordDecl *Class =
      Type.isNull() ? nullptr : Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (Class && Class->hasDefinition())
    call(Class->getDestructor());
}

void CallCollector::noteUse(QualType Type, bool Written) {
  const RecordDecl *Record =
      Type.isNull() ? nullptr : Type->getBaseElementTypeUnsafe()->getAsRecordDecl();
  if (!Record)
    return;
  const TagName &Name = Names.tag(Record);
  structdb_function_add_use(Caller, Name.Key.c_str(), Written ? STRUCTDB_WRITES : STRUCTDB_READS);
}

static bool pointsToWritable(QualType Pointer) {
  return Pointer->isPointerType() && !Pointer->getPointeeType().isConstQualified();
}

// `Written` says that the value of this expression's object may change.
void CallCollector::walk(const Stmt *Statement, bool Written) {
  if (!Statement || isa<UnaryExprOrTypeTraitExpr>(Statement))
    return;
  noteCall(Statement);
  const auto *Binary = dyn_cast<BinaryOperator>(Statement);
  const auto *Unary = dyn_cast<UnaryOperator>(Statement);
  const auto *Cast = dyn_cast<CastExpr>(Statement);
  if (const auto *Member = dyn_cast<MemberExpr>(Statement);
      Member && isa<FieldDecl>(Member->getMemberDecl())) {
    QualType Base = Member->getBase()->getType();
    noteUse(Member->isArrow() ? Base->getPointeeType() : Base, Written);
  } else if (const auto *List = dyn_cast<InitListExpr>(Statement)) {
    noteUse(List->getType(), /*Written=*/true);
  } else if (Binary && Binary->isAssignmentOp()) {
    noteUse(Binary->getType(), /*Written=*/true);
    walk(Binary->getLHS(), /*Written=*/true);
    walk(Binary->getRHS(), /*Written=*/false);
    return;
  } else if (Unary && Unary->isIncrementDecrementOp()) {
    Written = true;
  } else if (Cast && Cast->getCastKind() == CK_LValueToRValue) {
    noteUse(Cast->getType(), /*Written=*/false);
    Written = false;
  } else if (Cast && Cast->getCastKind() == CK_BitCast) {
    // How memcpy and a send function are given a record.
    Written = pointsToWritable(Cast->getType());
    noteUse(Cast->getSubExpr()->getType()->getPointeeType(), Written);
  } else if (const auto *Block = dyn_cast<BlockExpr>(Statement)) {
    walk(Block->getBody(), /*Written=*/false);
  } else if (const auto *Opaque = dyn_cast<OpaqueValueExpr>(Statement)) {
    walk(Opaque->getSourceExpr(), Written);
  }
  const auto *Call = dyn_cast<CallExpr>(Statement);
  for (const Stmt *Child : Statement->children()) {
    const auto *Argument = Call ? dyn_cast_or_null<Expr>(Child) : nullptr;
    walk(Child, Argument ? pointsToWritable(Argument->getType()) : Written);
  }
}

void collectCalls(ASTContext &Ctx, Naming &Names, structdb_callgraph &Graph) {
  CallCollector(Ctx, Names, Graph).TraverseDecl(Ctx.getTranslationUnitDecl());
}

} // namespace structdb
