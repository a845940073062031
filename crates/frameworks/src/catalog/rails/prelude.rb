# Active Record. A relation is taken for its model's class, so that it has the model's scopes.
class Base
  def self.all(*) = self
  def self.where(*) = self
  def self.not(*) = self
  def self.or(*) = self
  def self.order(*) = self
  def self.reorder(*) = self
  def self.limit(*) = self
  def self.offset(*) = self
  def self.includes(*) = self
  def self.preload(*) = self
  def self.eager_load(*) = self
  def self.joins(*) = self
  def self.left_joins(*) = self
  def self.distinct(*) = self
  def self.merge(*) = self
  def self.unscoped(*) = self

  def self.__element(*) = new
  def self.find(*) = new
  def self.find_by(*) = new
  def self.find_by!(*) = new
  def self.find_or_create_by(*) = new
  def self.find_or_initialize_by(*) = new
  def self.first(*) = new
  def self.first!(*) = new
  def self.last(*) = new
  def self.take(*) = new
  def self.create(*) = new
  def self.create!(*) = new
end
